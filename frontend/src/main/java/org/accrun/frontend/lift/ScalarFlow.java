package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.BiPredicate;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.llvm.Value;

/** Where in a function the value of a scalar in memory may still be read. Scalars are known by the names of their addresses. */
final class ScalarFlow {
    /** What a line does with a scalar. Neither reading nor replacing it, a region only marks a place. */
    private record Event(String line, int scalar, boolean reads, boolean replaces) {}

    private static final class Block {
        final List<Event> events = new ArrayList<>();
        final List<Block> predecessors = new ArrayList<>();
        final BitSet liveOut = new BitSet();
    }

    private final LlvmModule module;
    private final Map<String, Long> sizes;
    private final BiPredicate<String, String> regionReads;
    private final Map<String, Integer> numbers = new HashMap<>();
    private final Block entry = new Block();
    private final List<Block> blocks = new ArrayList<>(List.of(entry));

    /** The scalars whose address goes where it cannot be followed. */
    private final BitSet escaped = new BitSet();

    private final Map<String, BitSet> liveAfterRegion = new HashMap<>();
    private final BitSet liveOnEntry;

    /**
     * Analyses a function.
     *
     * @param sizes the bytes of each scalar
     * @param regionReads whether the region that a line starts may read the value that a scalar has then
     */
    ScalarFlow(
            LlvmModule module,
            LlvmFunction function,
            Map<String, Long> sizes,
            BiPredicate<String, String> regionReads) {
        this.module = module;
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
        liveOnEntry = liveIn(entry);
    }

    boolean escapes(String scalar) {
        return escaped.get(number(scalar));
    }

    boolean isLiveOnEntry(String scalar) {
        return liveOnEntry.get(number(scalar));
    }

    /** {@code fork} is the line that starts a region which uses the scalar. */
    boolean isLiveAfter(String fork, String scalar) {
        return liveAfterRegion.getOrDefault(fork, new BitSet()).get(number(scalar));
    }

    private int number(String scalar) {
        return numbers.getOrDefault(scalar, -1);
    }

    /** It goes by the text, which gives the targets of every kind of jump alike. */
    private void read(LlvmFunction function) {
        Map<String, Block> labelled = new HashMap<>();
        Block block = entry;
        for (String line : function.body()) {
            if (LlvmFunction.isLabel(line)) {
                Block next = labelled.computeIfAbsent(LlvmFunction.label(line), _ -> new Block());
                if (line.equals(function.body().getFirst())) {
                    next.predecessors.add(entry);
                }
                block = next;
                blocks.add(block);
            } else if (!LlvmFunction.isDebugRecord(line) && !line.contains(" = alloca ")) {
                for (Names.Mention mention : Names.mentions(line, '%')) {
                    if (line.startsWith("label ", mention.start() - "label ".length())) {
                        labelled.computeIfAbsent(mention.name(), _ -> new Block())
                                .predecessors
                                .add(block);
                    } else if (numbers.containsKey(mention.name())) {
                        block.events.add(event(line, mention.name()));
                    }
                }
            }
        }
    }

    private Event event(String line, String scalar) {
        if (RegionSite.isFork(line)) {
            return new Event(line, number(scalar), regionReads.test(line, scalar), false);
        }
        Instruction use = LlvmFunction.isInstruction(line) ? module.instruction(line) : null;
        if (use != null && use.is("store") && !names(use.operand(0), scalar)) {
            return new Event(
                    line, number(scalar), false, use.operand(0).type().bytes() >= sizes.getOrDefault(scalar, 0L));
        }
        if (use == null || !(use.is("load") || Markers.isMarker(use.callee()))) {
            escaped.set(number(scalar));
        }
        return new Event(line, number(scalar), true, false);
    }

    private static boolean names(Value value, String scalar) {
        return value instanceof Value.Local local && local.name().equals(scalar);
    }

    /** Also notes what is live after each region of the block. That only grows, so the last visit leaves the answer. */
    private BitSet liveIn(Block block) {
        BitSet live = (BitSet) block.liveOut.clone();
        for (Event event : block.events.reversed()) {
            if (live.get(event.scalar()) && RegionSite.isFork(event.line())) {
                liveAfterRegion.computeIfAbsent(event.line(), _ -> new BitSet()).set(event.scalar());
            }
            live.set(event.scalar(), event.reads() || (live.get(event.scalar()) && !event.replaces()));
        }
        return live;
    }
}
