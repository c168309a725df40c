package org.accrun.runtime.data;

import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.report.Traffic;
import org.jspecify.annotations.Nullable;

/** Something that the runtime does. Events about a device's data come while the thread holds that device. */
public sealed interface Event {
    /** What a call from host code does of its directive. */
    enum Phase {
        /** The start of a construct. A compute construct's clauses wait for its launch. */
        ENTER,
        LAUNCH,
        LEAVE,
        /** A directive without a block, or a routine of the API. */
        WHOLE
    }

    /**
     * Host code calls the runtime, or that call returns.
     *
     * @param site null for a routine of the API
     * @param onHost a launch returns with the answer that the host is to run the region
     */
    record Call(String routine, @Nullable Site site, Phase phase, boolean returned, boolean onHost) implements Event {
        /** The first call of a program with regions, which looks for the device that the user has named. */
        public static final String REGISTER = "__accrun_register";
    }

    record Opening(DeviceInfo device) implements Event {}

    record Opened(DeviceMemory memory, long nanoseconds) implements Event {}

    record Compiled(DeviceMemory memory, Kernel kernel, CompiledKernel compiled, double seconds) implements Event {}

    /** A nest's kernels are about to start. A launch that is replayed does not tell this again. */
    record Scheduled(DeviceMemory memory, Parallelism parallelism, Schedule schedule, double scale) implements Event {}

    /** A kernel is about to be queued, or has been. */
    record Start(ObservedQueue queue, CompiledKernel kernel, int groups, boolean queued) implements Event {}

    /** The host is about to wait for a queue, for whatever reason, or has done so. */
    record Finish(boolean done) implements Event {}

    /** The program frees a heap block. */
    record Freed(Extent block) implements Event {}

    /** A section gets device memory, whose contents are arbitrary. */
    record Mapped(DeviceMemory memory, Mapping mapping) implements Event {}

    record Unmapped(DeviceMemory memory, Mapping mapping, ActivityQueue queue) implements Event {}

    record Zeroed(DeviceMemory memory, Mapping mapping, long start, long end) implements Event {}

    /**
     * A copy is about to be queued, or has been.
     *
     * @param mapping null for a copy by the program's own addresses
     * @param host for a copy within the device, the address that it reads
     */
    record Copy(
            DeviceMemory memory,
            @Nullable Mapping mapping,
            ProgramMemory.Direction direction,
            long host,
            long device,
            long bytes,
            ActivityQueue queue,
            Traffic traffic,
            boolean queued)
            implements Event {}

    /**
     * The program has a queue, or the host, wait for another queue.
     *
     * @param awaited an async argument, or {@link #ALL}
     */
    record Wait(DeviceMemory memory, int awaited, int waiter) implements Event {
        public static final int ALL = -1;
    }
}
