package org.accrun.backend.driver;

import org.accrun.runtime.device.Device;

/** A device whose memory and queues are its driver's own, with nothing between. {@link StagedDevice} completes it. */
public interface DriverDevice extends Device {
    /** Never 0. */
    @Override
    long allocatePinned(long bytes);
}
