package org.accrun.runtime.replay;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.data.Mailbox;
import org.accrun.runtime.data.Reliance;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/**
 * What one launch reads, decides and does. An input that a decision looked at must be the same for a replay; any other
 * may differ. A launch that does something which is not recorded here calls {@link #spoil}.
 */
public final class Recording {
    /** A region whose host loop runs longer than this warms the ordinary path up by itself. */
    private static final int MOST_STEPS = 2048;

    private final Reliance reliance;
    private final List<Traced.Read> inputs = new ArrayList<>();
    private final List<Traced.Read> guards = new ArrayList<>();
    private final List<Replay.Table> tables = new ArrayList<>();
    private final List<Consumer<Script>> steps = new ArrayList<>();
    private Action.@Nullable Post posted;
    private long decisive;
    private int size;
    private long deadline = Replay.NEVER;
    private boolean launched;
    private boolean spoiled;

    public Recording(Reliance reliance) {
        this.reliance = reliance;
    }

    /** What the launch found in the device's data environment. */
    public Reliance reliance() {
        return reliance;
    }

    public void spoil() {
        spoiled = true;
    }

    /** Counts a step of the host, and returns whether it is still worth recording. */
    public boolean goesOn() {
        spoiled |= ++size > MOST_STEPS;
        return !spoiled;
    }

    /** Replays end at this {@link System#nanoTime}. */
    public void expireAt(long time) {
        deadline = deadline == Replay.NEVER || time - deadline < 0 ? time : deadline;
    }

    /** Notes the read of a variable of the host, before any kernel has started. */
    public void input(long address, Type type, long bits) {
        if (inputs.size() == Long.SIZE - 1) {
            guard(address, type, bits);
        } else {
            reliance.onHost(HostAccess.READ, address, address + type.bytes());
            inputs.add(new Traced.Read(1L << inputs.size(), bits, address, type));
        }
    }

    /** The variable that was read there, or null if it is the same in every replay. */
    public @Nullable Traced inputAt(long address) {
        return inputs.isEmpty() || inputs.getLast().address != address ? null : inputs.getLast();
    }

    /** Notes a read of the host's memory that must give the same value again. */
    public void guard(long address, Type type, long bits) {
        spoiled |= launched && reliance.sharesMemory();
        reliance.onHost(HostAccess.READ, address, address + type.bytes());
        reliance.onAbsence(address, address + type.bytes());
        guards.add(new Traced.Read(0, bits, address, type));
    }

    /** Notes a table of the host's that must hold the same again. One comes before those that it leads to. */
    public void guardAll(Extent table) {
        reliance.onHost(HostAccess.READ, table.start(), table.end());
        MemorySegment place = HostMemory.at(table.start(), table.bytes());
        tables.add(
                new Replay.Table(place, Arena.ofAuto().allocate(table.bytes()).copyFrom(place)));
    }

    /** Notes that a decision looked at the value. */
    public void decide(Traced value) {
        decisive |= value.sources;
    }

    /** Notes the start of a kernel. {@code sources} has the arguments that are traced. */
    public void start(CompiledKernel kernel, int groups, long[] arguments, @Nullable Traced[] sources) {
        launched = true;
        if (goesOn()) {
            Action start = new Action.Start(kernel, groups, arguments.clone(), sources);
            steps.add(script -> script.add(start));
        }
    }

    /** Notes that the next kernels write to the mailbox. */
    public void claimMailbox() {
        steps.add(Script::claimMailbox);
    }

    public void post(Mailbox mailbox, long bytes) {
        Action.Post post = new Action.Post(mailbox, bytes);
        posted = post;
        steps.add(script -> script.add(post));
    }

    /** A value that came with the last {@link #post}. */
    public Traced result(long address, Type type) {
        Traced.Read result = new Traced.Read(Traced.RESULTS, HostMemory.load(address, type), address, type);
        Objects.requireNonNull(posted).results.add(result);
        return result;
    }

    /** Notes an assignment to a variable of the host. */
    public void store(long address, Type type, Traced value) {
        reliance.onHost(HostAccess.WRITE, address, address + type.bytes());
        reliance.onAbsence(address, address + type.bytes());
        steps.add(script -> script.add(new Action.Store(address, type, value)));
    }

    /** The replay, or null if the launch cannot be repeated without deciding anew. */
    public @Nullable Replay finish() {
        if (spoiled || (decisive & Traced.RESULTS) != 0 || !reliance.seal()) {
            return null;
        }
        List<Traced.Read> fixed = new ArrayList<>();
        for (Traced.Read input : inputs) {
            if ((input.sources & decisive) != 0) {
                fixed.add(input);
            }
        }
        // In this order a pointer is compared before what it leads to is read.
        fixed.addAll(guards);
        Script script = new Script(decisive);
        script.read(inputs);
        steps.forEach(step -> step.accept(script));
        return new Replay(reliance, fixed, tables, script.actions(), deadline);
    }
}
