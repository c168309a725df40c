package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.frontend.llvm.FlowGraph;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Metadata;
import org.jspecify.annotations.Nullable;

/** Gives each loop of a function its position and, from the markers before it, its directive. */
final class LoopSources {
    private static final String ID = "!\"llvm.loop.pipeline.initiationinterval\"";

    /** What the markers of one directive have said so far. */
    private static final class Clauses {
        private final List<Reduction> reductions = new ArrayList<>();
        private int gangDimension = 1;
        private int collapse = 1;
        private List<Integer> tile = List.of();
    }

    /** One that is {@code numbered} belongs to no loop without its id. */
    private record Marked(int id, boolean numbered, LoopDirective directive) {}

    private final LlvmModule module;
    private final FlowGraph graph;
    private final Map<Integer, Clauses> begun = new HashMap<>();
    private final Map<Integer, List<Marked>> unclaimed = new HashMap<>();

    LoopSources(LlvmModule module, FlowGraph graph) {
        this.module = module;
        this.graph = graph;
    }

    void lift(int node, Instruction marker, LiftedCode code, Operands operands) {
        int id = marker.arguments().isEmpty() ? 0 : Markers.number(marker, 0);
        switch (marker.callee()) {
            case Markers.REDUCTION -> {
                for (Reduction reduction : Reductions.of(module, marker, operands)) {
                    if (id == 0) {
                        code.add(new Stmt.Reduces(reduction));
                    } else {
                        clauses(id).reductions.add(reduction);
                    }
                }
            }
            case Markers.SHAPE -> {
                Clauses clauses = clauses(id);
                clauses.gangDimension = Markers.number(marker, 1);
                clauses.collapse = Markers.number(marker, 2);
                clauses.tile = IntStream.range(0, Markers.number(marker, 3))
                        .mapToObj(i -> Markers.number(marker, 4 + i))
                        .toList();
            }
            case Markers.LOOP -> {
                String words = Markers.text(module, marker, 1);
                LoopDirective directive = directive(words, clauses(id));
                unclaimed
                        .computeIfAbsent(node, _ -> new ArrayList<>())
                        .add(new Marked(id, words.endsWith("numbered"), directive));
                begun.remove(id);
            }

            default -> {}
        }
    }

    private Clauses clauses(int id) {
        return begun.computeIfAbsent(id, _ -> new Clauses());
    }

    private static LoopDirective directive(String text, Clauses clauses) {
        List<String> words = List.of(text.toUpperCase(Locale.ROOT).split(" "));
        LoopDirective.Mode mode = Stream.of(LoopDirective.Mode.values())
                .filter(candidate -> words.contains(candidate.name()))
                .findFirst()
                .orElse(LoopDirective.Mode.UNSPECIFIED);
        Set<LoopDirective.Level> levels = EnumSet.allOf(LoopDirective.Level.class);
        levels.removeIf(level -> !words.contains(level.name()));
        return new LoopDirective(
                mode,
                levels,
                clauses.gangDimension,
                clauses.collapse,
                clauses.tile,
                List.copyOf(clauses.reductions),
                Stream.of(text.split(" "))
                        .filter(word -> word.contains("="))
                        .map(word -> word.split("=", 2))
                        .map(pair -> new LoopDirective.DeviceMode(
                                pair[0], LoopDirective.Mode.valueOf(pair[1].toUpperCase(Locale.ROOT))))
                        .toList());
    }

    /** Call this once for each loop, after those that come before it. */
    LoopSource source(int header) {
        List<Instruction> instructions = graph.block(header).instructions();
        List<Metadata> properties = graph.latches(header).stream()
                .flatMap(latch -> graph.block(latch).terminator().about().nodes().stream())
                .toList();
        if (properties.isEmpty()
                && instructions.stream()
                        .anyMatch(instruction -> instruction.is("cmpxchg")
                                || instruction.callee().equals("__atomic_compare_exchange"))) {
            return LoopSource.INTERNAL;
        }
        Position position = Stream.concat(
                        properties.stream().filter(property -> property.is("DILocation")),
                        instructions.reversed().stream().map(Instruction::location))
                .map(Positions::of)
                .filter(candidate -> candidate.line() > 0)
                .findFirst()
                .orElse(Position.UNKNOWN);
        return new LoopSource(
                position,
                properties.isEmpty()
                        ? claim(graph.dominator(header), marked -> !marked.numbered())
                        : claimById(header, properties));
    }

    /** Inlining repeats ids, so the marker is the nearest one before the loop that no other loop has taken. */
    private @Nullable LoopDirective claimById(int header, List<Metadata> properties) {
        for (Metadata property : properties) {
            if (property.items().contains(ID)) {
                int id = Integer.parseInt(property.items().getLast().substring("i32 ".length()));
                for (int node = graph.dominator(header); node != FlowGraph.NONE; node = graph.dominator(node)) {
                    LoopDirective directive = claim(node, marked -> marked.id() == id);
                    if (directive != null) {
                        return directive;
                    }
                }
            }
        }
        return null;
    }

    private @Nullable LoopDirective claim(int node, Predicate<Marked> fits) {
        List<Marked> markers = unclaimed.getOrDefault(node, List.of());
        for (int i = markers.size() - 1; i >= 0; i--) {
            if (fits.test(markers.get(i))) {
                return markers.remove(i).directive();
            }
        }
        return null;
    }
}
