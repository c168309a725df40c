package org.accrun.runtime.selection;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.accrun.runtime.data.Sizes;
import org.accrun.runtime.device.Backend;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.device.DeviceOptions;
import org.jspecify.annotations.Nullable;

/** The back ends of this installation. Each is asked what it finds at most once, and only when that matters. */
public final class Backends {
    private @Nullable List<Backend> backends;
    private final Map<DeviceKind, Backend.Survey> surveys = new EnumMap<>(DeviceKind.class);

    /** Those on the class path. */
    public Backends() {}

    public Backends(List<Backend> backends) {
        this.backends = backends;
    }

    synchronized Backend.Survey survey(DeviceKind kind) {
        Backend.Survey survey = surveys.get(kind);
        if (survey == null) {
            Backend backend = kind == DeviceKind.HOST ? null : find(kind);
            survey = kind == DeviceKind.HOST
                    ? new Backend.Survey(List.of(host()), "")
                    : backend == null
                            ? new Backend.Survey(List.of(), "this installation of accrun has no such back end")
                            : backend.survey();
            surveys.put(kind, survey);
        }
        return survey;
    }

    public List<DeviceInfo> devices(DeviceKind kind) {
        return survey(kind).devices();
    }

    Device open(DeviceInfo device, DeviceOptions options) {
        return Objects.requireNonNull(find(device.kind())).open(device.index(), options);
    }

    /** What {@code auto} takes: the first GPU in the order of the kinds, else the cores. */
    DeviceInfo best() {
        for (DeviceKind kind : DeviceKind.values()) {
            for (DeviceInfo device : devices(kind)) {
                if (device.gpu() || device.sharedMemory()) {
                    return device;
                }
            }
        }
        throw new IllegalStateException("the host is always a device");
    }

    /** Why a GPU of this machine cannot be used, and the remedy. */
    Optional<String> idleGpu() {
        return Stream.of(DeviceKind.values())
                .map(this::survey)
                .filter(Backend.Survey::idleGpu)
                .map(Backend.Survey::missing)
                .findFirst();
    }

    /** What is here, what is missing, and how to get it. */
    public String describe() {
        DeviceInfo best = best();
        StringBuilder text = new StringBuilder();
        for (DeviceKind kind : DeviceKind.values()) {
            Backend.Survey survey = survey(kind);
            for (DeviceInfo device : survey.devices()) {
                String memory = device.sharedMemory() ? "shared memory" : Sizes.inWords(device.memoryBytes());
                boolean chosen = device.kind() == best.kind() && device.index() == best.index();
                line(
                        text,
                        kind.word() + ":" + device.index(),
                        device.name() + " (" + (device.gpu() ? "GPU, " : "") + memory + ")"
                                + (chosen ? "  <- auto" : ""));
            }
            if (survey.devices().isEmpty() || !survey.missing().isEmpty()) {
                line(
                        text,
                        kind.word(),
                        "missing: " + (survey.missing().isEmpty() ? "no device was found" : survey.missing()));
            }
        }
        return text.toString();
    }

    private static void line(StringBuilder text, String label, String description) {
        text.append(String.format(Locale.ROOT, "%-13s%s\n", label, description));
    }

    private synchronized @Nullable Backend find(DeviceKind kind) {
        if (backends == null) {
            backends = new ArrayList<>();
            for (Backend backend : ServiceLoader.load(Backend.class, Backend.class.getClassLoader())) {
                backends.add(backend);
            }
        }
        for (Backend backend : backends) {
            if (backend.kind() == kind) {
                return backend;
            }
        }
        return null;
    }

    private static DeviceInfo host() {
        return new DeviceInfo(
                DeviceKind.HOST, 0, "the program's own thread, in order", "accrun", "Sulong", false, true, 0);
    }
}
