package org.accrun.backend.driver;

import org.accrun.runtime.device.DeviceQueue;

/** A driver's queue that can start a whole sequence of kernels in one call. */
public interface Graphing extends DeviceQueue {
    /** Makes a graph of the launches that {@code launches} asks of this queue, without running them. */
    long capture(Runnable launches);

    void launchGraph(long graph);

    /** Frees a graph, which may still be running. */
    void destroy(long graph);
}
