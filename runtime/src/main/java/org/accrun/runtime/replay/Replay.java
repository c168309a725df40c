package org.accrun.runtime.replay;

import java.util.List;
import org.accrun.runtime.data.ActivityQueue;
import org.accrun.runtime.data.Reliance;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.memory.HostMemory;

/** A recorded launch. The caller holds the device. */
public final class Replay {
    static final long NEVER = 0;

    private final Reliance reliance;
    private final Traced.Read[] fixed;
    private final Action[] actions;
    private final long deadline;

    Replay(Reliance reliance, List<Traced.Read> fixed, Action[] actions, long deadline) {
        this.reliance = reliance;
        this.fixed = fixed.toArray(Traced.Read[]::new);
        this.actions = actions;
        this.deadline = deadline;
    }

    /** Whether a launch with the same clause values and variables would now decide as the recorded one did. */
    public boolean applies() {
        if (!reliance.holds()) {
            return false;
        }
        for (Traced.Read read : fixed) {
            if (HostMemory.load(read.address, read.type) != read.bits) {
                return false;
            }
        }
        return deadline == NEVER || System.nanoTime() - deadline < 0;
    }

    /** Whether code that the runtime does not see may use the data. */
    public boolean usesExposedData() {
        return reliance.isExposed();
    }

    public void run(ActivityQueue queue) {
        reliance.use(queue);
        DeviceQueue device = queue.hold();
        try {
            for (Action action : actions) {
                action.run(queue, device);
            }
        } finally {
            queue.release();
        }
    }
}
