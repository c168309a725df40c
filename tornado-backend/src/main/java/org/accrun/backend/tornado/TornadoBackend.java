package org.accrun.backend.tornado;

import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.device.Backend;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.device.DeviceOptions;
import org.jspecify.annotations.Nullable;

/** The devices of the TornadoVM in {@code TORNADOVM_HOME}. */
public final class TornadoBackend implements Backend {
    static final String MEMORY_VARIABLE = "ACCRUN_TORNADO_MIB";

    /** For {@link java.util.ServiceLoader}. */
    public TornadoBackend() {}

    /** A JVM loads TornadoVM's native library once, however many runs it makes. */
    private record Started(List<SdkDevice> devices, String missing) {
        static final Started HERE = start();

        private static Started start() {
            try {
                return new Started(SdkDevice.all(System.getenv("TORNADOVM_HOME")), "");
            } catch (Failure lack) {
                return new Started(List.of(), lack.diagnostics().getFirst().message());
            }
        }
    }

    @Override
    public DeviceKind kind() {
        return DeviceKind.TORNADO;
    }

    @Override
    public Survey survey() {
        return new Survey(Started.HERE.devices().stream().map(SdkDevice::info).toList(), Started.HERE.missing());
    }

    @Override
    public Device open(int index, DeviceOptions options) {
        return open(index, options, System.getenv(MEMORY_VARIABLE));
    }

    Device open(int index, DeviceOptions options, @Nullable String mebibytes) {
        SdkDevice device = Started.HERE.devices().get(index);
        if (mebibytes == null) {
            return device.open(options);
        }
        long most = device.allMemoryBytes() >> 20;
        if (!mebibytes.matches("[1-9][0-9]{0,9}") || Long.parseLong(mebibytes) > most) {
            throw Failure.machine(MEMORY_VARIABLE + " is '" + mebibytes + "'; give a number from 1 to " + most);
        }
        try {
            return device.open(Long.parseLong(mebibytes) << 20, options);
        } catch (Failure refused) {
            throw Failure.machine(device.info().name() + " does not open with " + mebibytes + " MiB ("
                    + refused.diagnostics().getFirst().message() + "); set " + MEMORY_VARIABLE + " to less");
        }
    }
}
