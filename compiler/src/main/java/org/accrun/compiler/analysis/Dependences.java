package org.accrun.compiler.analysis;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** Finds memory that two iterations of a loop touch, at least one of them to write. */
public final class Dependences {
    /** How many pairs of accesses are examined for one loop before it is taken to carry a dependence. */
    private static final int MAX_TESTS = 20_000;

    /** The same for the pairs that an earlier answer settles. */
    private static final int MAX_LOOKUPS = 2_000_000;

    /** Two accesses that different iterations may make to one place. */
    public record Conflict(Touch first, Touch second, Cause cause) {}

    /** Why they may meet. */
    public enum Cause {
        SUBSCRIPTS,
        /** A subscript depends on data, or on arithmetic that is not linear. */
        UNKNOWN_SUBSCRIPT,
        OVERLAP,
        UNKNOWN_POINTER,
        /** They go through a table of pointers, whose rows are not apart from each other and from all else. */
        SHARED_ROWS,
        TOO_MANY_ACCESSES,
        /** They certainly do, in a loop whose directive implies that none do. */
        AGAINST_DIRECTIVE
    }

    /** Accesses that differ only in the constant of their offset. */
    private record Family(
            Touch.Kind kind,
            @Nullable LoopScope scope,
            @Nullable Map<Unknown, Long> terms,
            List<Linear> slots,
            List<Linear> guards) {}

    /** All that decides whether two families meet, apart from the conditions under which they are reached. */
    private record Question(List<Object> first, List<Object> second, long from, long to) {}

    private final Map<Question, Boolean> answers = new HashMap<>();
    private int lookups;
    private final LoopScope loop;
    private final Set<LoopScope> together;
    private final Map<Var, Map<Family, List<Touch>>> byRoot = new LinkedHashMap<>();
    private final boolean hasRows;
    private int tests;

    /**
     * Prepares to examine a loop.
     *
     * @param together the loops around it in whose same iteration both accesses are made
     * @param ignored roots of which each thread will have its own copy
     * @param rowsApart whether the rows of the footprint's tables share no memory with each other or with any root
     */
    public Dependences(
            Footprint footprint, LoopScope loop, Set<LoopScope> together, Predicate<Var> ignored, boolean rowsApart) {
        this.hasRows = !footprint.rowTables().isEmpty();

        this.loop = loop;
        this.together = together;
        for (Touch made : footprint.touches(loop)) {
            Touch touch = rowsApart && made.inRow != null ? made.inRow : made;
            Family family = new Family(
                    touch.kind,
                    touch.scope,
                    touch.offset == null ? null : touch.offset.terms(),
                    touch.slots,
                    touch.guards);
            for (Var root : touch.roots) {
                if (!footprint.isPrivate(root, loop) && !ignored.test(root)) {
                    byRoot.computeIfAbsent(root, _ -> new LinkedHashMap<>())
                            .computeIfAbsent(family, _ -> new ArrayList<>())
                            .add(touch);
                }
            }
        }
    }

    public @Nullable Conflict find(List<Overlap> overlaps) {
        for (Var root : byRoot.keySet()) {
            Conflict conflict = between(root, root, 0);
            if (conflict == null && !root.equals(PointerRoots.LOADED)) {
                conflict = between(root, PointerRoots.LOADED, 0);
            }
            if (conflict != null) {
                return conflict;
            }
        }
        for (Overlap overlap : overlaps) {
            if (between(overlap.first(), overlap.second(), overlap.distance()) instanceof Conflict conflict) {
                return new Conflict(conflict.first(), conflict.second(), Cause.OVERLAP);
            }
        }
        return null;
    }

    private @Nullable Conflict between(Var first, Var second, long distance) {
        Map<Touch.Kind, List<List<Touch>>> rivals = new EnumMap<>(Touch.Kind.class);
        for (List<Touch> these : byRoot.getOrDefault(first, Map.of()).values()) {
            for (List<Touch> those : rivals.computeIfAbsent(these.getFirst().kind, kind -> rivals(kind, second))) {
                if (mayMeet(these, those, distance) && culprits(these, those, distance) instanceof Conflict conflict) {
                    return conflict;
                }
            }
        }
        return null;
    }

    /** The families of a root that an access of this kind must not meet. */
    private List<List<Touch>> rivals(Touch.Kind kind, Var root) {
        return byRoot.getOrDefault(root, Map.of()).values().stream()
                .filter(family -> kind == Touch.Kind.WRITE || family.getFirst().kind != kind)
                .toList();
    }

    private @Nullable Conflict culprits(List<Touch> these, List<Touch> those, long distance) {
        for (Touch a : these) {
            for (Touch b : those) {
                if (mayMeet(List.of(a), List.of(b), distance)) {
                    return a.kind == Touch.Kind.READ
                            ? new Conflict(b, a, cause(a, b))
                            : new Conflict(a, b, cause(a, b));
                }
            }
        }
        return null;
    }

    private Cause cause(Touch a, Touch b) {
        if (a.offset == null || b.offset == null) {
            return hasRows && (a.inRow != null || b.inRow != null) ? Cause.SHARED_ROWS : Cause.UNKNOWN_POINTER;
        }
        boolean opaque = Stream.of(List.of(a.offset, b.offset), a.slots, b.slots)
                .flatMap(List::stream)
                .flatMap(form -> form.terms().keySet().stream())
                .anyMatch(u -> !u.isIndex() && !isShared(u));
        return tests > MAX_TESTS || lookups > MAX_LOOKUPS
                ? Cause.TOO_MANY_ACCESSES
                : opaque ? Cause.UNKNOWN_SUBSCRIPT : Cause.SUBSCRIPTS;
    }

    /** Tests the bytes that one family spans against those of another. */
    private boolean mayMeet(List<Touch> these, List<Touch> those, long distance) {
        Touch a = these.getFirst();
        Touch b = those.getFirst();
        if (a.offset == null
                || b.offset == null
                || loop.index == null
                || distance == Overlap.ANY_DISTANCE
                || ++lookups > MAX_LOOKUPS) {
            return true;
        }
        // Unrolled code has many pairs at one distance.
        Question question = new Question(
                List.of(a.offset.terms(), a.slots),
                List.of(b.offset.terms(), b.slots),
                start(those) + distance - end(these),
                end(those) + distance - start(these));
        return answers.computeIfAbsent(question, _ -> solve(these, those, distance, false))
                && ((a.guards.isEmpty() && b.guards.isEmpty()) || solve(these, those, distance, true));
    }

    private boolean solve(List<Touch> these, List<Touch> those, long distance, boolean guarded) {
        Touch a = these.getFirst();
        Touch b = those.getFirst();
        if (a.offset == null || b.offset == null || loop.index == null || ++tests > MAX_TESTS) {
            return true;
        }
        try {
            Instances pair = new Instances();
            Linear aStart = pair.of(new Linear(start(these), a.offset.terms()), 0);
            Linear bStart =
                    pair.of(new Linear(start(those), b.offset.terms()), 1).plus(distance);
            pair.facts.add(aStart.plus(end(these) - start(these) - 1).minus(bStart));
            pair.facts.add(bStart.plus(end(those) - start(those) - 1).minus(aStart));
            for (int i = 0; i < a.slots.size(); i++) {
                Linear apart = pair.of(a.slots.get(i), 0).minus(pair.of(b.slots.get(i), 1));
                pair.facts.addAll(List.of(apart, apart.times(-1)));
            }
            if (guarded) {
                pair.reach(a, 0);
                pair.reach(b, 1);
            }
            Linear ahead = pair.of(Linear.of(loop.index), 0).minus(pair.of(Linear.of(loop.index), 1));
            return pair.maySolve(ahead.plus(-1))
                    || pair.maySolve(ahead.times(-1).plus(-1));
        } catch (ArithmeticException overflow) {
            return true;
        }
    }

    private static long start(List<Touch> family) {
        return family.stream()
                .mapToLong(t -> Objects.requireNonNull(t.offset).constant())
                .min()
                .orElseThrow();
    }

    private static long end(List<Touch> family) {
        return family.stream()
                .mapToLong(t -> Objects.requireNonNull(t.offset).constant() + t.type.bytes())
                .max()
                .orElseThrow();
    }

    /** Whether both accesses see one value of the unknown. */
    private boolean isShared(Unknown unknown) {
        for (LoopScope scope = unknown.scope(); scope != null; scope = scope.parent) {
            if (!together.contains(scope)) {
                return false;
            }
            if (unknown.isIndex()) {
                break;
            }
        }
        return true;
    }

    /** The unknowns of two executions side by side, and all that holds of them. */
    private final class Instances {
        private static final double MAX_USEFUL_BOUND = 0x1p30;

        private final Map<Integer, Unknown> columns = new HashMap<>();
        private final List<Linear> facts = new ArrayList<>();

        /** The form as execution 0 or 1 sees it. */
        Linear of(Linear form, int instance) {
            Linear renamed = Linear.of(form.constant());
            for (Map.Entry<Unknown, Long> term : form.terms().entrySet()) {
                renamed = renamed.plus(Linear.of(column(term.getKey(), instance)), term.getValue());
            }
            return renamed;
        }

        private Unknown column(Unknown unknown, int instance) {
            int key = unknown.id() * 2 + (isShared(unknown) ? 0 : instance);
            Unknown column = columns.get(key);
            if (column == null) {
                column = new Unknown(columns.size() + 1, null, false, unknown.range(), List.of());
                columns.put(key, column);
                if (!unknown.isIndex() && Math.abs(unknown.range().low()) < MAX_USEFUL_BOUND) {
                    facts.add(Linear.of(column).plus(-(long) unknown.range().low()));
                }
                if (!unknown.isIndex() && Math.abs(unknown.range().high()) < MAX_USEFUL_BOUND) {
                    facts.add(Linear.of((long) unknown.range().high()).minus(Linear.of(column)));
                }
                unknown.facts().forEach(fact -> facts.add(of(fact, instance)));
            }
            return column;
        }

        void reach(Touch touch, int instance) {
            touch.guards.forEach(guard -> facts.add(of(guard, instance)));
        }

        boolean maySolve(Linear order) {
            List<long[]> rows = new ArrayList<>();
            for (Linear fact : Stream.concat(facts.stream(), Stream.of(order)).toList()) {
                long[] row = new long[columns.size() + 1];
                row[0] = fact.constant();
                fact.terms().forEach((column, coefficient) -> row[column.id()] = coefficient);
                rows.add(row);
            }
            return IntegerSystem.maySolve(rows);
        }
    }
}
