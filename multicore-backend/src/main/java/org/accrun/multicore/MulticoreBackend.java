package org.accrun.multicore;

import java.util.List;
import org.accrun.runtime.device.Backend;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.device.DeviceOptions;

/** Supplies the one device that every machine has. */
public final class MulticoreBackend implements Backend {
    /** For the service loader. */
    public MulticoreBackend() {}

    @Override
    public DeviceKind kind() {
        return DeviceKind.MULTICORE;
    }

    @Override
    public Survey survey() {
        return new Survey(List.of(MulticoreDevice.describe(Runtime.getRuntime().availableProcessors())), "");
    }

    @Override
    public Device open(int index, DeviceOptions options) {
        return new MulticoreDevice(
                options.cores() > 0 ? options.cores() : Runtime.getRuntime().availableProcessors(),
                Abilities.ofThisJvm(),
                NativeCompiler.find(System.getenv(), options).orElse(null));
    }
}
