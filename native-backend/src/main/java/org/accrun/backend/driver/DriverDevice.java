package org.accrun.backend.driver;

import org.accrun.runtime.device.Device;

/** A device whose memory and queues are its driver's own, with nothing between. {@link StagedDevice} completes it. */
public interface DriverDevice extends Device {
    /** Host memory that the device copies at full speed. It lasts until the device is closed. */
    long allocatePinned(long bytes);
}
