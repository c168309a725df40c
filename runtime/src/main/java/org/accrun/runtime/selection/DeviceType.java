package org.accrun.runtime.selection;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;
import org.jspecify.annotations.Nullable;

/** The values of {@code acc_device_t}, with the names that each has in clauses and in {@code ACC_DEVICE_TYPE}. */
public enum DeviceType {
    NONE(0, "none"),
    DEFAULT(1, "default", "auto"),
    HOST(2, "host"),
    NOT_HOST(3, "not_host"),
    NVIDIA(4, "nvidia", "cuda", "tesla"),
    RADEON(5, "radeon", "amd"),
    OPENCL(6, "opencl"),
    MULTICORE(7, "multicore"),
    TORNADO(8, "tornado"),
    CURRENT(10, "current");

    private final int number;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> names;

    DeviceType(int number, String... names) {
        this.number = number;
        this.names = List.of(names);
    }

    public int number() {
        return number;
    }

    public String word() {
        return names.getFirst();
    }

    public static DeviceType of(DeviceKind kind) {
        return switch (kind) {
            case TORNADO -> TORNADO;
            case CUDA -> NVIDIA;
            case OPENCL -> OPENCL;
            case MULTICORE -> MULTICORE;
            case HOST -> HOST;
        };
    }

    public static @Nullable DeviceType numbered(int number) {
        for (DeviceType type : values()) {
            if (type.number == number) {
                return type;
            }
        }
        return null;
    }

    public static @Nullable DeviceType named(String name) {
        String word = name.strip().toLowerCase(Locale.ROOT);
        for (DeviceType type : values()) {
            if (type.names.contains(word.startsWith("acc_device_") ? word.substring("acc_device_".length()) : word)) {
                return type;
            }
        }
        return null;
    }

    /** Whether the device is of this type, by its kind or by its maker. */
    public boolean describes(DeviceInfo device) {
        String vendor = device.gpu() ? device.vendor().toLowerCase(Locale.ROOT) : "";
        return switch (this) {
            case NONE -> false;
            case DEFAULT, CURRENT -> true;
            case NOT_HOST -> device.kind() != DeviceKind.HOST;
            case NVIDIA -> device.kind() == DeviceKind.CUDA || vendor.contains("nvidia");
            case RADEON -> vendor.contains("amd") || vendor.contains("advanced micro");
            case HOST, OPENCL, MULTICORE, TORNADO -> this == of(device.kind());
        };
    }

    /** The names by which a {@code device_type} clause may mean the device. */
    public static List<String> namesOf(DeviceInfo device) {
        List<String> all = new ArrayList<>();
        for (DeviceType type : values()) {
            if (type != DEFAULT && type != CURRENT && type.describes(device)) {
                for (String name : type.names) {
                    all.add(name);
                    all.add("acc_device_" + name);
                }
            }
        }
        return all;
    }
}
