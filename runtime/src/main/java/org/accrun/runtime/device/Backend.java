package org.accrun.runtime.device;

import java.util.List;

/** The devices of one kind. Found with {@link java.util.ServiceLoader}; constructing one loads no driver. */
public interface Backend {
    DeviceKind kind();

    /** Looks for devices without opening any. An absent driver is no failure. */
    Survey survey();

    /** Opens the device that has this index in the survey. */
    Device open(int index, DeviceOptions options);

    /**
     * What was found.
     *
     * @param devices GPUs first
     * @param missing what the machine lacks for this kind and how to get it, or empty
     * @param idleGpu that lack keeps a GPU from being used
     */
    record Survey(List<DeviceInfo> devices, String missing, boolean idleGpu) {
        public Survey(List<DeviceInfo> devices, String missing) {
            this(devices, missing, false);
        }
    }
}
