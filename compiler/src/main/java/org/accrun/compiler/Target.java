package org.accrun.compiler;

/**
 * What a device can do, as far as the shape of its kernels depends on it.
 *
 * @param deviceType its {@code acc_device_t}
 * @param units its multiprocessors or cores
 * @param maxGroupSize 1 for a device whose groups are single threads on the cores of a CPU; such a device gets no
 *     barriers and no private arrays
 * @param groupMemoryBytes how much the arrays of a group may take together
 * @param warpSize the threads that can shuffle values among themselves, or 0 if none can
 * @param recursion functions may call themselves
 */
public record Target(
        int deviceType, int units, int maxGroupSize, int groupMemoryBytes, int warpSize, boolean recursion) {
    public boolean hasGroups() {
        return maxGroupSize > 1;
    }
}
