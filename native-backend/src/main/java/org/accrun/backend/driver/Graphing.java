package org.accrun.backend.driver;

import java.util.List;
import org.accrun.runtime.device.DeviceQueue;

/** A driver's queue that can start a whole sequence of kernels in one call. */
public interface Graphing extends DeviceQueue {
    /** Whether a graph can hold this launch. */
    default boolean fitsGraph(Start start) {
        return true;
    }

    /** Makes a graph of these launches, without running them. */
    Graph graph(List<Start> starts);

    /** A sequence of kernels, with the groups and arguments that each was last given. */
    interface Graph extends AutoCloseable {
        /** Gives the kernel at a position other groups and arguments. Launches that are under way keep theirs. */
        void patch(int position, Start start);

        void launch();

        /** It may still be running. */
        @Override
        void close();
    }
}
