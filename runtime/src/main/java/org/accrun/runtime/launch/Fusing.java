package org.accrun.runtime.launch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.accrun.compiler.interpret.Formula;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Neighbours;
import org.accrun.compiler.plan.Nest;
import org.accrun.runtime.report.SampledTime;
import org.accrun.runtime.stream.HoldingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Fuses the launches of one nest with those of other regions: it has its kernel held back while later launches take it
 * over, and takes over the one that is held.
 */
final class Fusing {
    /** With less work than this, a launch gains nothing by it that a graph would not. */
    private static final double WORTH_HOLDING = 1e6;

    /** Two nests must have done this much, one after the other, before they get a kernel of their own. */
    private static final double WORTH_COMPILING = 2e9;

    /** One fusion pays for so many launches that were held in vain. Without credit, one in {@link #RETRY} is held. */
    private static final int CREDIT = 8;

    private static final int RETRY = 64;
    private static final int MOST_PAIRS = 16;

    /**
     * A launch that is held.
     *
     * @param values those of its nest's inputs, with the device's addresses
     * @param origins the launchers whose nests are in it
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Command(Fusing source, long[] values, List<Fusing> origins, SampledTime time) {}

    /** {@code same} has for each input of the first the number of this nest's pointer with its value, or -1. */
    private record Key(Fusing first, List<Integer> same) {}

    private static final class Pair {
        double work;
        boolean refused;
        List<Var> inputs = List.of();

        @Nullable
        Formula boundsAgree;

        @Nullable
        NestLauncher launcher;
    }

    private final Nest nest;
    private final NestPointers pointers;
    private final PendingResults results;
    private final Map<Key, Pair> pairs = new HashMap<>();

    /** For each input, its number among the nest's pointers, or -1. */
    private final int[] roots;

    private List<Fusing> origins = List.of(this);
    private @Nullable Boolean fits;
    private int credit = CREDIT;
    private long launches;

    Fusing(Nest nest, NestPointers pointers, PendingResults results) {
        this.nest = nest;
        this.pointers = pointers;
        this.results = results;
        this.roots = nest.inputs().stream().mapToInt(pointers.roots()::indexOf).toArray();
    }

    private @Nullable HoldingQueue queueFor(double work, Launch launch) {
        if (work < WORTH_HOLDING && !AnySchedule.isWanted()) {
            return null;
        }
        fits = fits == null ? Neighbours.mayFuse(nest) : fits;
        return fits ? launch.holdingQueue() : null;
    }

    /** Comes just before the nest's one kernel is queued. */
    void offer(double work, SampledTime time, Launch launch) {
        if (nest.outputs().isEmpty()
                && (credit > 0 || ++launches % RETRY == 0)
                && queueFor(work, launch) instanceof HoldingQueue queue) {
            credit = Math.max(0, credit - 1);
            long[] values = new long[roots.length];
            for (int i = 0; i < values.length; i++) {
                values[i] =
                        roots[i] < 0 ? results.frame().get(nest.inputs().get(i)) : pointers.use(roots[i]).deviceAddress;
            }
            queue.holdNext(new Command(this, values, origins, time));
        }
    }

    /** Returns whether it has launched the nest, whose pointers are resolved, together with a launch that was held. */
    boolean takeOver(double work, Launch launch) {
        HoldingQueue queue = queueFor(work, launch);
        HoldingQueue.Held held = queue == null ? null : queue.take();
        if (queue == null || held == null) {
            return false;
        }
        Command command = (Command) held.description();
        boolean fused = false;
        try {
            fused = pairWith(command) instanceof Pair pair && launchFused(pair, command, work, launch);
        } finally {
            if (fused) {
                command.time.retract();
            } else {
                queue.start(held);
            }
        }
        return fused;
    }

    /** Null if they share no data, or if this launch does again what the other has done. */
    private @Nullable Pair pairWith(Command command) {
        Fusing first = command.source;
        List<Integer> same = new ArrayList<>();
        boolean shares = false;
        for (int i = 0; i < command.values.length; i++) {
            int own = first.roots[i] < 0 ? -1 : pointerAt(command.values[i]);
            if (own >= 0
                    && pointers.use(own).written
                    && first.pointers.use(first.roots[i]).written
                    && command.origins.contains(this)) {
                return null;
            }
            shares |= own >= 0;
            same.add(own);
        }
        Key key = new Key(first, same);
        Pair pair = !shares
                ? null
                : pairs.size() < MOST_PAIRS ? pairs.computeIfAbsent(key, _ -> new Pair()) : pairs.get(key);
        return pair == null || pair.refused ? null : pair;
    }

    /** The nest's pointer with this device address: one that it writes through, if there are several. */
    private int pointerAt(long deviceAddress) {
        int found = -1;
        for (int i = 0; i < pointers.roots().size(); i++) {
            found = pointers.use(i).deviceAddress == deviceAddress && (found < 0 || pointers.use(i).written)
                    ? i
                    : found;
        }
        return found;
    }

    private boolean launchFused(Pair pair, Command command, double work, Launch launch) {
        command.source.credit = CREDIT;
        pair.work += work;
        if (pair.launcher == null && (pair.work >= WORTH_COMPILING || AnySchedule.isWanted())) {
            join(pair, command, launch);
        }
        if (pair.launcher == null || pair.boundsAgree == null) {
            return false;
        }
        Frame frame = results.frame();
        for (int i = 0; i < command.values.length; i++) {
            if (!pointers.roots().contains(pair.inputs.get(i))) {
                frame.set(pair.inputs.get(i), command.values[i]);
            }
        }
        NestLauncher.Outcome outcome = pair.boundsAgree.evaluate(frame, launch) == 0
                ? NestLauncher.Outcome.ASSUMPTION_BROKEN
                : pair.launcher.launchIfCompiled(launch);
        pair.refused = outcome != NestLauncher.Outcome.DONE && outcome != NestLauncher.Outcome.COMPILING;
        return outcome == NestLauncher.Outcome.DONE;
    }

    private void join(Pair pair, Command command, Launch launch) {
        Nest first = command.source.nest;
        Map<Var, Var> same = new HashMap<>();
        for (int i = 0; i < command.values.length; i++) {
            if (command.source.roots[i] >= 0 && pointerAt(command.values[i]) >= 0) {
                same.put(first.inputs().get(i), pointers.roots().get(pointerAt(command.values[i])));
            }
        }
        Neighbours both = Neighbours.of(first, nest, same);
        pair.refused = both == null;
        if (both != null) {
            pair.inputs = both.inputs();
            pair.boundsAgree = Formula.of(both.boundsAgree());
            pair.launcher = new NestLauncher(both.nest(), false, launch.device(), results, pointers, Journal.unread());
            pair.launcher.fusing().origins =
                    Stream.concat(command.origins.stream(), origins.stream()).toList();
        }
    }
}
