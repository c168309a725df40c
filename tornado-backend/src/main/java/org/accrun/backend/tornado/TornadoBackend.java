package org.accrun.backend.tornado;

import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.device.Backend;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.device.DeviceOptions;

/** The devices of the TornadoVM in {@code TORNADOVM_HOME}. */
public final class TornadoBackend implements Backend {
    /** For {@link java.util.ServiceLoader}. */
    public TornadoBackend() {}

    /** A JVM loads TornadoVM's native library once, however many runs it makes. */
    private record Installed(List<SdkDevice> devices, String missing) {
        static final Installed HERE = find();

        private static Installed find() {
            try {
                List<SdkDevice> devices = Sdk.start(System.getenv("TORNADOVM_HOME"));
                return new Installed(
                        devices, devices.isEmpty() ? "TornadoVM finds no OpenCL device; install a driver" : "");
            } catch (Failure lack) {
                return new Installed(List.of(), lack.diagnostics().getFirst().message());
            }
        }
    }

    @Override
    public DeviceKind kind() {
        return DeviceKind.TORNADO;
    }

    @Override
    public Survey survey() {
        return new Survey(Installed.HERE.devices().stream().map(SdkDevice::info).toList(), Installed.HERE.missing());
    }

    @Override
    public Device open(int index, DeviceOptions options) {
        return new TornadoDevice(Installed.HERE.devices().get(index), options);
    }
}
