package org.accrun.tools.replay;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.files.CacheDirectory;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.launch.Tuning;
import org.accrun.runtime.report.Messages;
import org.accrun.runtime.selection.Backends;
import org.accrun.runtime.selection.Devices;
import org.accrun.runtime.selection.RuntimeOptions;

/** Devices that a tool opens for itself, by the names that {@code --device} takes. */
public final class OpenDevices implements AutoCloseable {
    private final Backends backends = new Backends();
    private final Map<DeviceInfo, DataEnvironment> open = new HashMap<>();

    public DeviceInfo describe(String name) {
        return find(name).info();
    }

    public DeviceMemory open(String name) {
        DataEnvironment device = find(name);
        if (device.info().kind() == DeviceKind.HOST) {
            throw Failure.machine(
                    "the device host runs every loop in order, and has no kernels; name another, such as multicore");
        }
        return open.computeIfAbsent(device.info(), _ -> device).open();
    }

    /** The kinds with kernels of which this machine has a device. */
    public List<String> present() {
        List<String> kinds = new ArrayList<>();
        for (DeviceKind kind : DeviceKind.values()) {
            if (kind != DeviceKind.HOST && !backends.devices(kind).isEmpty()) {
                kinds.add(kind.word());
            }
        }
        return kinds;
    }

    private DataEnvironment find(String name) {
        RuntimeOptions options = new RuntimeOptions(
                name,
                false,
                true,
                CacheDirectory.path().resolve("kernels"),
                false,
                0,
                0,
                new Tuning(Tuning.Mode.OFF, null),
                RuntimeOptions.Limits.NONE,
                System.getenv());
        return new Devices(options, backends, new Messages(_ -> {}, false)).initial();
    }

    /** They can be opened again. */
    @Override
    public void close() {
        open.values().forEach(DataEnvironment::close);
        open.clear();
    }
}
