package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.BiPredicate;
import org.accrun.frontend.llvm.BasicBlock;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.Value;

/** Where in a function the value of a scalar in memory may still be read. Scalars are known by the names of their addresses. */
final class ScalarFlow {
    /** What an instruction does with a scalar. Neither reading nor replacing it, a region only marks a place. */
    private record Event(Instruction use, int scalar, boolean reads, boolean replaces) {}

    private static final class Block {
        final List<Event> events = new ArrayList<>();
        final List<Block> predecessors = new ArrayList<>();
        final BitSet liveOut = new BitSet();
    }

    private final Map<String, Long> sizes;
    private final BiPredicate<Instruction, String> regionReads;
    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<Block> blocks = new ArrayList<>();

    /** The scalars whose address goes where it cannot be followed. */
    private final BitSet escaped = new BitSet();

    private final Map<Instruction, BitSet> liveAfterRegion = new HashMap<>();
    private final BitSet liveOnEntry;

    /**
     * Analyses a function.
     *
     * @param sizes the bytes of each scalar
     * @param regionReads whether the region that a fork starts may read the value that a scalar has then
     */
    ScalarFlow(LlvmFunction function, Map<String, Long> sizes, BiPredicate<Instruction, String> regionReads) {
        this.sizes = sizes;
        this.regionReads = regionReads;
        sizes.keySet().forEach(scalar -> numbers.put(scalar, numbers.size()));
        read(function);
        SequencedSet<Block> pending = new LinkedHashSet<>(blocks.reversed());
        while (!pending.isEmpty()) {
            Block block = pending.removeFirst();
            BitSet live = liveIn(block);
            for (Block before : block.predecessors) {
                int known = before.liveOut.cardinality();
                before.liveOut.or(live);
                if (before.liveOut.cardinality() > known) {
                    pending.add(before);
                }
            }
        }
        liveOnEntry = liveIn(blocks.getFirst());
    }

    boolean escapes(String scalar) {
        return escaped.get(number(scalar));
    }

    boolean isLiveOnEntry(String scalar) {
        return liveOnEntry.get(number(scalar));
    }

    /** {@code fork} starts a region which uses the scalar. */
    boolean isLiveAfter(Instruction fork, String scalar) {
        return liveAfterRegion.getOrDefault(fork, new BitSet()).get(number(scalar));
    }

    private int number(String scalar) {
        return numbers.getOrDefault(scalar, -1);
    }

    private void read(LlvmFunction function) {
        Map<String, Block> labelled = new HashMap<>();
        for (BasicBlock source : function.blocks()) {
            Block block = labelled.computeIfAbsent(source.label(), _ -> new Block());
            blocks.add(block);
            for (Instruction use : source.instructions()) {
                if (!use.isDebugRecord() && !use.is("alloca")) {
                    use.locals().stream()
                            .filter(numbers::containsKey)
                            .forEach(scalar -> block.events.add(event(use, scalar)));
                }
            }
            source.terminator()
                    .labels()
                    .forEach(next -> labelled.computeIfAbsent(next, _ -> new Block())
                            .predecessors
                            .add(block));
        }
    }

    private Event event(Instruction use, String scalar) {
        if (RegionSite.isFork(use)) {
            return new Event(use, number(scalar), regionReads.test(use, scalar), false);
        }
        if (use.is("store") && !names(use.operand(0), scalar)) {
            return new Event(
                    use, number(scalar), false, use.operand(0).type().bytes() >= sizes.getOrDefault(scalar, 0L));
        }
        if (!(use.is("load") || Markers.isMarker(use.callee()))) {
            escaped.set(number(scalar));
        }
        return new Event(use, number(scalar), true, false);
    }

    private static boolean names(Value value, String scalar) {
        return value instanceof Value.Local local && local.name().equals(scalar);
    }

    /** Also notes what is live after each region of the block. That only grows, so the last visit leaves the answer. */
    private BitSet liveIn(Block block) {
        BitSet live = (BitSet) block.liveOut.clone();
        for (Event event : block.events.reversed()) {
            if (live.get(event.scalar()) && RegionSite.isFork(event.use())) {
                liveAfterRegion.computeIfAbsent(event.use(), _ -> new BitSet()).set(event.scalar());
            }
            live.set(event.scalar(), event.reads() || (live.get(event.scalar()) && !event.replaces()));
        }
        return live;
    }
}
