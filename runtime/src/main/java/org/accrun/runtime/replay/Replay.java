package org.accrun.runtime.replay;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.accrun.runtime.data.ActivityQueue;
import org.accrun.runtime.data.Reliance;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.report.Tally;
import org.jspecify.annotations.Nullable;

/** A recorded launch. The caller holds the device. */
public final class Replay {
    static final long NEVER = 0;

    /** Pointers of the host's, and what they were. */
    record Table(MemorySegment place, MemorySegment contents) {}

    private final Reliance reliance;
    private final Table[] tables;
    private final Traced.Read[] fixed;
    private final Action[] actions;
    private final long deadline;
    private final int firstKernel;
    private final int lastKernel;
    private @Nullable SampledTime sampled;

    Replay(Reliance reliance, List<Traced.Read> fixed, List<Table> tables, Action[] actions, long deadline) {
        this.tables = tables.toArray(Table[]::new);
        this.reliance = reliance;
        this.fixed = fixed.toArray(Traced.Read[]::new);
        this.actions = actions;
        this.deadline = deadline;
        int[] kernels = IntStream.range(0, actions.length)
                .filter(i -> actions[i] instanceof Action.Start)
                .toArray();
        this.firstKernel = kernels.length == 0 ? -1 : kernels[0];
        this.lastKernel = kernels.length == 0 ? -1 : kernels[kernels.length - 1];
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
        for (Table table : tables) {
            if (table.place.mismatch(table.contents) >= 0) {
                return false;
            }
        }
        return deadline == NEVER || System.nanoTime() - deadline < 0;
    }

    /** Whether code that the runtime does not see may use the data. */
    public boolean usesExposedData() {
        return reliance.isExposed();
    }

    /** Adds the time of its kernels to {@code time}, if there is one. */
    public void run(ActivityQueue queue, @Nullable Tally time) {
        reliance.use(queue);
        DeviceQueue device = queue.hold();
        try {
            DeviceQueue.Event begin = null;
            sampled = sampled == null && time != null ? new SampledTime(time) : sampled;
            boolean timed = sampled != null && sampled.isDue();
            for (int i = 0; i < actions.length; i++) {
                begin = timed && i == firstKernel ? device.mark() : begin;
                actions[i].run(queue, device);
                if (timed && i == lastKernel) {
                    queue.stopwatch()
                            .lap(Objects.requireNonNull(begin), device, Objects.requireNonNull(sampled)::measured);
                }
            }
        } finally {
            queue.release();
        }
    }
}
