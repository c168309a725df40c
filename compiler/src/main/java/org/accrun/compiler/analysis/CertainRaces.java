package org.accrun.compiler.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a loop which a directive calls independent is not, where {@link Dependences} can only fail to prove that it
 * is. The proof is an example: an iteration that writes an element, and another that reads it.
 *
 * <p>Two iterations from different parts of the loop must both have one. A single iteration whose writes all others read
 * is the pivot of an algorithm such as Floyd and Warshall's, which stores what was there before.
 *
 * <p>Scratch space needs no example: every iteration writes the same elements of an array that the loop also reads.
 */
public final class CertainRaces {
    private static final int MAX_TESTS = 500;

    private final LoopScope loop;
    private final Map<Var, List<Touch>> writes = new LinkedHashMap<>();
    private final Map<Var, List<Touch>> reads = new HashMap<>();
    private final Map<Unknown, Long> outer = new HashMap<>();
    private final Dependences.@Nullable Conflict scratch;
    private int tests;

    /**
     * Prepares to examine a counted loop.
     *
     * @param ignored roots of which each thread or gang will have its own copy
     */
    public CertainRaces(Footprint footprint, LoopScope loop, Predicate<Var> ignored) {
        this.loop = loop;
        for (Touch touch : footprint.touches(loop)) {
            if (touch.offset != null && touch.unconditional && touch.kind != Touch.Kind.ATOMIC) {
                Var root = touch.roots.iterator().next();
                if (!footprint.isPrivate(root, loop) && !ignored.test(root)) {
                    (touch.kind == Touch.Kind.READ ? reads : writes)
                            .computeIfAbsent(root, _ -> new ArrayList<>())
                            .add(touch);
                }
            }
        }
        this.scratch = sharedScratch(footprint.touches(loop));
        writes.keySet().retainAll(reads.keySet());
    }

    private Dependences.@Nullable Conflict sharedScratch(List<Touch> touches) {
        Map<List<Object>, Touch> repeated = new HashMap<>();
        writes.values().stream()
                .flatMap(List::stream)
                .filter(write -> write.stride(loop).equals(OptionalLong.of(0)))
                .forEach(write -> repeated.putIfAbsent(List.of(write.roots, write.access.name()), write));
        for (Touch read : touches) {
            if (read.kind == Touch.Kind.READ
                    && read.stride(loop).orElse(0) == 0
                    && repeated.get(List.of(read.roots, read.access.name())) instanceof Touch write
                    && mayMeet(write, read)) {
                return new Dependences.Conflict(write, read, Dependences.Cause.AGAINST_DIRECTIVE);
            }
        }
        return null;
    }

    /** False if the two always lie the same distance apart, as {@code total[t]} and {@code total[t - 1]} do. */
    private static boolean mayMeet(Touch write, Touch read) {
        return read.offset == null
                || read.offset.equals(write.offset)
                || !Objects.requireNonNull(write.offset).terms().equals(read.offset.terms());
    }

    public Dependences.@Nullable Conflict find() {
        if (scratch != null && loop.maxTrips() > 1) {
            return scratch;
        }
        try {
            if (writes.isEmpty() || !fixMiddleIterations(loop.parent)) {
                return null;
            }
            Linear from = fixed(loop.from);
            Linear trips = fixed(loop.to).minus(from);
            if (!from.isConstant() || !trips.isConstant() || trips.constant() < 3) {
                return null;
            }
            long third = (trips.constant() - 1) / 3;
            return writtenForAnother(from.constant() + third) == null
                    ? null
                    : writtenForAnother(from.constant() + 2 * third + 1);
        } catch (ArithmeticException overflow) {
            return null;
        }
    }

    private boolean fixMiddleIterations(@Nullable LoopScope scope) {
        if (scope == null) {
            return true;
        }
        if (!fixMiddleIterations(scope.parent) || scope.index == null) {
            return false;
        }
        Linear from = fixed(scope.from);
        Linear to = fixed(scope.to);
        outer.put(scope.index, from.constant() + (to.constant() - from.constant()) / 2);
        return from.isConstant() && to.isConstant() && from.constant() < to.constant();
    }

    private Linear fixed(Linear form) {
        Linear result = form;
        for (Map.Entry<Unknown, Long> term : form.terms().entrySet()) {
            if (outer.get(term.getKey()) instanceof Long value) {
                result = result.plus(Linear.of(term.getKey()).plus(-value), -term.getValue());
            }
        }
        return result;
    }

    private Dependences.@Nullable Conflict writtenForAnother(long iteration) {
        for (Map.Entry<Var, List<Touch>> root : writes.entrySet()) {
            for (Touch write : root.getValue()) {
                for (Touch read : Objects.requireNonNull(reads.get(root.getKey()))) {
                    if (++tests > MAX_TESTS) {
                        return null;
                    }
                    if (!staysWithItsIteration(write, read) && meet(write, iteration, read)) {
                        return new Dependences.Conflict(write, read, Dependences.Cause.AGAINST_DIRECTIVE);
                    }
                }
            }
        }
        return null;
    }

    /** The usual update of an element in place, which needs no solver. */
    private boolean staysWithItsIteration(Touch write, Touch read) {
        Linear offset = Objects.requireNonNull(write.offset);
        return offset.equals(read.offset)
                && fixed(offset).terms().keySet().equals(Set.of(Objects.requireNonNull(loop.index)));
    }

    private boolean meet(Touch write, long iteration, Touch read) {
        Execution writer = new Execution(new ArrayList<>(), new HashMap<>(), 0);
        if (!writer.reach(write)) {
            return false;
        }
        Execution reader = new Execution(writer.facts, new HashMap<>(), writer.columns.size());
        if (!reader.reach(read)) {
            return false;
        }
        Linear index = Linear.of(Objects.requireNonNull(loop.index));
        writer.requireZero(writer.of(index).plus(-iteration));
        writer.requireZero(
                writer.of(Objects.requireNonNull(write.offset)).minus(reader.of(Objects.requireNonNull(read.offset))));
        Linear ahead = reader.of(index).plus(-iteration);
        return reader.hasExample(ahead.plus(-1))
                || reader.hasExample(ahead.times(-1).plus(-1));
    }

    /** The indices of one execution of an access, as columns of a system that the other execution shares. */
    private final class Execution {
        private final List<Linear> facts;
        private final Map<Unknown, Unknown> columns;
        private final int taken;

        Execution(List<Linear> facts, Map<Unknown, Unknown> columns, int taken) {
            this.facts = facts;
            this.columns = columns;
            this.taken = taken;
        }

        /** Adds the bounds of the loops around the access. False if they, or its address, depend on more than indices. */
        boolean reach(Touch touch) {
            List<Linear> bounds = new ArrayList<>();
            for (LoopScope scope = touch.scope; scope != null && scope.isInside(loop); scope = scope.parent) {
                if (scope.index == null) {
                    return false;
                }
                columns.put(
                        scope.index,
                        new Unknown(taken + columns.size() + 1, null, false, scope.index.range(), List.of()));
                bounds.addAll(scope.index.facts());
            }
            if (!bounds.stream().allMatch(this::isKnown) || !isKnown(Objects.requireNonNull(touch.offset))) {
                return false;
            }
            bounds.forEach(bound -> facts.add(of(bound)));
            return true;
        }

        private boolean isKnown(Linear form) {
            return form.terms().keySet().stream().allMatch(u -> columns.containsKey(u) || outer.containsKey(u));
        }

        Linear of(Linear form) {
            Linear inner = fixed(form);
            Linear renamed = Linear.of(inner.constant());
            for (Map.Entry<Unknown, Long> term : inner.terms().entrySet()) {
                renamed = renamed.plus(Linear.of(Objects.requireNonNull(columns.get(term.getKey()))), term.getValue());
            }
            return renamed;
        }

        void requireZero(Linear form) {
            facts.add(form);
            facts.add(form.times(-1));
        }

        boolean hasExample(Linear order) {
            List<long[]> rows = new ArrayList<>();
            facts.forEach(fact -> rows.add(row(fact)));
            rows.add(row(order));
            return IntegerSystem.hasSolution(rows);
        }

        private long[] row(Linear fact) {
            long[] row = new long[taken + columns.size() + 1];
            row[0] = fact.constant();
            fact.terms().forEach((column, coefficient) -> row[column.id()] = coefficient);
            return row;
        }
    }
}
