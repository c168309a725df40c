package org.accrun.runtime.launch;

import java.util.Objects;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.interpret.Formula;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.lower.Lowered;
import org.accrun.compiler.lower.Workspace;
import org.accrun.runtime.data.Mailbox;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/** The kernels of a nest for one specialisation, with the buffers that a launch of them needs and the results that it leaves. */
final class Variant {
    /**
     * The host folds this many records by itself; more are condensed on the device first. A GPU does that faster than the
     * host can, while a second kernel is dear to compile for a CPU.
     */
    private static final int HOST_RECORDS = 64;

    private static final int HOST_RECORDS_OF_GPU = 2;

    /** More groups than this do not run on a unit at once, so their workspaces would only take room. */
    private static final int RESIDENT_GROUPS = 16;

    private static final long WORKSPACE_BYTES = 256L << 20;
    private static final long MAX_THREAD_BYTES = 1L << 32;

    private final Lowered lowered;
    private final NestPointers pointers;
    private final Frame frame;

    private final Formula collect;
    private final Variables touchedByResults;
    private final MessageReader messages;
    private final BoundKernel main;
    private @Nullable BoundKernel condense;
    private final @Nullable BoundKernel merge;

    /** Where the launch under way leaves its results and messages, and how many records there are. */
    private @Nullable Mailbox mailbox;

    private long buffer;
    private int count;
    private boolean condensed;

    Variant(Lowered lowered, NestPointers pointers, Frame frame, Planning launch) {
        launch.specialised();
        this.lowered = lowered;
        this.collect = Formula.of(lowered.collect());
        this.touchedByResults = Variables.of(lowered.collect());
        this.main = new BoundKernel(lowered.main(), pointers, frame, launch);
        this.merge = lowered.merge() == null ? null : new BoundKernel(lowered.merge(), pointers, frame, launch);
        this.pointers = pointers;
        this.frame = frame;
        this.messages =
                new MessageReader(lowered.messages(), lowered.main().kernel().position());
    }

    /** Whether a launch is one kernel that needs nothing but its arguments. */
    boolean isOneKernel() {
        return merge == null
                && mailbox == null
                && buffer == 0
                && lowered.workspaces().isEmpty();
    }

    boolean isCompiled() {
        return main.isCompiled();
    }

    /** Provides the buffers of a launch. */
    void prepare(int wanted, Footprint footprint, PendingResults results, Launch launch) {
        if (lowered.results().recordBytes() > 0) {
            results.receive(launch);
        }
        count = lowered.workspaces().isEmpty() ? wanted : provideWorkspaces(wanted, footprint, launch);
        int recordBytes = lowered.results().recordBytes();
        condensed = condenses(count, launch);
        mailbox =
                recordBytes == 0 ? null : launch.mailbox((long) count * recordBytes, (long) HOST_RECORDS * recordBytes);
        if (mailbox != null) {
            frame.set(lowered.results().buffer(), condensed ? mailbox.records() : mailbox.deviceAddress());
            frame.set(lowered.results().condensed(), mailbox.deviceAddress());
            mailbox.expect(resultBytes());
        }
        buffer = messages.prepare(launch);
        frame.set(lowered.messages().buffer(), buffer);
        main.await(footprint.work(), launch);
        if (merge != null) {
            merge.await(0, launch);
        }
        if (condensed && condense != null) {
            condense.await(0, launch);
        }
    }

    /** Whether a second kernel condenses the records of so many groups. If so, it is compiled. */
    boolean condenses(int groups, Planning launch) {
        boolean needed = lowered.results().recordBytes() > 0
                && groups > (launch.device().info().gpu() ? HOST_RECORDS_OF_GPU : HOST_RECORDS);
        if (needed && condense == null) {
            condense = new BoundKernel(lowered.condense().get(), pointers, frame, launch);
        }
        return needed;
    }

    private long resultBytes() {
        return (long) (condensed ? 1 : count) * lowered.results().recordBytes();
    }

    /** Queues the kernels. */
    void start(Launch launch) {
        main.launch(count, launch);
        if (merge != null) {
            Target target = launch.device().target();

            merge.launch(target.units() * (target.hasGroups() ? 8 : 1), launch);
        }
        if (condensed && condense != null) {
            frame.set(lowered.records(), count);
            condense.launch(1, launch);
        }
    }

    /** Passes on what the kernels print, and sends their results on their way. */
    void finish(PendingResults results, Launch launch) {
        messages.deliver(buffer, launch);
        if (mailbox != null) {
            mailbox.post(launch.queue(), resultBytes());
            results.expect(this, touchedByResults);
        }
    }

    /** Waits for the results, and gives them to the nest's outputs. */
    void receive(Launch launch) {
        Mailbox posted = Objects.requireNonNull(mailbox);
        launch.receive(posted, resultBytes());
        frame.set(lowered.records(), condensed ? 1 : count);
        frame.set(lowered.results().buffer(), posted.hostAddress());
        collect.evaluate(frame, HostMemory::load);
    }

    /** Returns how many of the groups there is room for. */
    private int provideWorkspaces(int groups, Footprint footprint, Launch launch) {
        int groupSize = lowered.main().kernel().groupSize();
        long perGroup = 0;
        // Cores that wrote to one pair of cache lines would take turns.
        int unit = launch.device().target().hasGroups() ? 16 : 128;
        for (Workspace workspace : lowered.workspaces()) {
            long stride = (Math.max(1, bytes(workspace.purpose(), footprint, launch)) + unit - 1) & -unit;
            frame.set(workspace.stride(), stride);
            perGroup += stride * (groupSize / workspace.sharers());
        }
        int granted = Math.clamp(
                WORKSPACE_BYTES / perGroup,
                1,
                Math.min(groups, RESIDENT_GROUPS * launch.device().target().units()));
        long threads = (long) granted * groupSize;
        frame.set(lowered.threads(), threads);
        for (Workspace workspace : lowered.workspaces()) {
            frame.set(workspace.base(), launch.scratch(threads / workspace.sharers() * frame.get(workspace.stride())));
        }
        return granted;
    }

    private long bytes(Workspace.Purpose purpose, Footprint footprint, Launch launch) {
        return switch (purpose) {
            case Workspace.Local(Var target) -> {
                if (footprint.allocationBytes(target) > MAX_THREAD_BYTES) {
                    throw Failure.program(
                            lowered.main().kernel().position(),
                            "the size of the local array `" + target.name()
                                    + "` is not known when this loop starts, or is above 4 GiB; compute the sizes in an earlier loop, or give it a fixed size");
                }
                yield (long) footprint.allocationBytes(target);
            }
            case Workspace.Reduced(Reduction.InMemory reduction) ->
                Formula.of(reduction.count()).evaluate(frame, launch)
                        * reduction.element().bytes();
            case Workspace.Section(Var root, Var start, Var bytes) -> {
                Launch.PrivateSection section = Objects.requireNonNull(pointers.privateSection(root, launch));
                frame.set(start, section.pointer() + section.start() - frame.get(root));
                frame.set(bytes, section.bytes());
                yield section.bytes();
            }
        };
    }
}
