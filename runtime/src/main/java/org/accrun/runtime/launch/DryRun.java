package org.accrun.runtime.launch;

import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntToLongFunction;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.interpret.Formula;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.PreparedRegion;
import org.accrun.compiler.plan.Step;
import org.accrun.runtime.memory.ReadablePages;

/** Guesses the sizes of a region's nests before its first launch, from the program's globals and from what other regions were given. */
public final class DryRun {
    /** The program as another thread may look at it. {@code symbols} gives their addresses. */
    public record Clues(Sighting seen, IntToLongFunction symbols, ReadablePages memory) {}

    private final Clues clues;
    private final Frame frame = new Frame();
    private final Set<Var> known = new HashSet<>();
    private boolean unreadable;

    DryRun(PreparedRegion region, Clues clues) {
        this.clues = clues;
        set(region.deviceType(), clues.seen.device().target().deviceType());
        List<RegionFacts.Use> uses = region.facts().variables();
        for (int i = 0; i < uses.size(); i++) {
            RegionFacts.Use use = uses.get(i);
            if (use.symbol() >= 0) {
                set(region.addresses().get(i), clues.symbols.applyAsLong(use.symbol()));
            } else if (clues.seen.values().get(Sighting.name(use.variable(), Sighting.ADDRESS)) instanceof Long seen) {
                set(region.addresses().get(i), seen);
            }
        }
        for (PreparedRegion.Part part : region.parts()) {
            RegionFacts.Use use = uses.get(part.owner());
            if (use.symbol() >= 0) {
                clues.memory
                        .peek(
                                clues.symbols.applyAsLong(use.symbol()) + part.offset(),
                                part.variable().type())
                        .ifPresent(value -> set(part.variable(), value));
            } else if (clues.seen.values().get(Sighting.name(use.variable(), part.offset())) instanceof Long seen) {
                set(part.variable(), seen);
            }
        }
    }

    private void set(Var variable, long value) {
        frame.set(variable, variable.type().wrap(value));
        known.add(variable);
    }

    /** Tells of each nest whose steering values follow. It enters no loop. */
    void through(List<Step> steps, BiConsumer<Nest, long[]> found) {
        for (Step step : steps) {
            switch (step) {
                case Step.Offload s -> {
                    s.prologue().forEach(this::compute);
                    if (known.containsAll(s.nest().steering())) {
                        found.accept(
                                s.nest(),
                                s.nest().steering().stream()
                                        .mapToLong(frame::get)
                                        .toArray());
                    }
                    s.nest().outputs().forEach(known::remove);
                    through(s.epilogue(), found);
                }
                case Step.Compound(Stmt.If branch, List<List<Step>> bodies)
                when value(branch.condition()) instanceof OptionalLong taken && taken.isPresent() ->
                    through(taken.getAsLong() != 0 ? bodies.getFirst() : bodies.getLast(), found);
                case Step.Compound s -> known.removeAll(Trees.assigned(List.of(s.stmt())));
                case Step.Simple s -> compute(s.stmt());
            }
        }
    }

    private void compute(Stmt stmt) {
        if (stmt instanceof Stmt.Assign s && value(s.value()) instanceof OptionalLong value && value.isPresent()) {
            set(s.target(), value.getAsLong());
        } else if (stmt instanceof Stmt.If s
                && value(s.condition()) instanceof OptionalLong taken
                && taken.isPresent()) {
            (taken.getAsLong() != 0 ? s.then() : s.otherwise()).forEach(this::compute);
        } else {
            known.removeAll(Trees.assigned(List.of(stmt)));
        }
    }

    private OptionalLong value(Expr expr) {
        if (Trees.any(expr, e -> e instanceof Var variable && !known.contains(variable))) {
            return OptionalLong.empty();
        }
        unreadable = false;
        long value = Formula.of(expr).evaluate(frame, this::load);
        return unreadable ? OptionalLong.empty() : OptionalLong.of(value);
    }

    private long load(long address, Type type) {
        OptionalLong value = clues.memory.peek(address, type);
        unreadable |= value.isEmpty();
        return value.orElse(0);
    }
}
