package org.accrun.runtime.device;

/**
 * A device as the user sees it listed.
 *
 * @param index its number within its kind
 * @param sharedMemory its kernels use the host's memory, so nothing is copied
 * @param doubles it can compute in double precision
 */
public record DeviceInfo(
        DeviceKind kind,
        int index,
        String name,
        String vendor,
        String driver,
        boolean gpu,
        boolean sharedMemory,
        long memoryBytes,
        boolean doubles) {
    /** One that has {@code double}, as most do. */
    public DeviceInfo(
            DeviceKind kind,
            int index,
            String name,
            String vendor,
            String driver,
            boolean gpu,
            boolean sharedMemory,
            long memoryBytes) {
        this(kind, index, name, vendor, driver, gpu, sharedMemory, memoryBytes, true);
    }
}
