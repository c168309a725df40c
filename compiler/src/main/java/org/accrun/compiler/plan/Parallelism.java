package org.accrun.compiler.plan;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.CertainRaces;
import org.accrun.compiler.analysis.Dependences;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.analysis.LoopScope;
import org.accrun.compiler.analysis.Overlap;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/** Which loops of a nest may run in parallel in one launch. */
public final class Parallelism {
    private final Nest nest;
    private final Footprint footprint;
    private final List<Overlap> overlaps;
    private final Set<Var> gangPrivate;
    private final boolean rowsApart;
    private final Map<Var, Optional<Obstacle>> obstacles = new HashMap<>();
    private final Map<Var, Boolean> needless = new HashMap<>();

    public Parallelism(Nest nest, Footprint footprint, List<Overlap> overlaps) {
        this(nest, footprint, overlaps, Set.of());
    }

    /** {@code gangPrivate} are the roots that lead into a section that the construct makes private. */
    public Parallelism(Nest nest, Footprint footprint, List<Overlap> overlaps, Set<Var> gangPrivate) {
        this.gangPrivate = gangPrivate;
        this.nest = nest;
        this.footprint = footprint;
        this.overlaps = overlaps;
        this.rowsApart = overlaps.isEmpty() && !footprint.rowTables().isEmpty();
    }

    /** Whether a loop with this marking is parallel only because the rows of the footprint's tables are taken to be apart. */
    public boolean restsOnRows(Marking marking) {
        Parallelism wary = new Parallelism(nest, footprint, List.of(Overlap.ROWS), gangPrivate);
        return rowsApart
                && nest.loops().stream()
                        .anyMatch(member -> member.marking() == marking
                                && member.loop() instanceof Stmt.For loop
                                && isParallel(loop)
                                && !wary.isParallel(loop));
    }

    /** Whether threads may have their own copies of an array, in which the iterations of one thread then meet. */
    public boolean worksInCopies() {
        return Stream.concat(gangPrivate.stream(), nest.reducedRoots().stream()).anyMatch(nest::writes);
    }

    public Nest nest() {
        return nest;
    }

    public Footprint footprint() {
        return footprint;
    }

    public boolean isReached(Stmt.For loop) {
        return footprint.loop(loop.index()) != null;
    }

    /** A loop that is reached. */
    public LoopScope scope(Stmt.For loop) {
        return Objects.requireNonNull(footprint.loop(loop.index()));
    }

    public boolean isParallel(Stmt.For loop) {
        return isReached(loop) && obstacle(nest.member(loop)).isEmpty();
    }

    /** Whether a loop is to run in order by its directive, though nothing could tell if it did not: no two iterations meet. */
    public boolean isNeedlesslyInOrder(Stmt.For loop) {
        return needless.computeIfAbsent(
                loop.index(),
                _ -> nest.member(loop).marking() == Marking.SEQ
                        && isReached(loop)
                        && nest.scalars(loop).carried().isEmpty()
                        && nest.scalars(loop).reductions().isEmpty()
                        && !Trees.any(loop.body(), stmt -> Stmts.hasEffect(stmt) && !(stmt instanceof Stmt.Store))
                        && new Dependences(footprint, scope(loop), around(loop), _ -> false, false).find(overlaps)
                                == null);
    }

    /** Whether the nest assumes that its iterations never meet, and they may. */
    public boolean breaksAssumption() {
        return nest.assumptions().independent()
                && !nest.loops().stream()
                        .allMatch(member -> member.loop() instanceof Stmt.For loop && isParallel(loop));
    }

    /** What keeps the iterations of one entry of the loop in order. */
    public Optional<Obstacle> obstacle(Nest.Member member) {
        if (member.marking() == Marking.SEQ) {
            return Optional.of(Obstacle.ASKED);
        }
        if (!(member.loop() instanceof Stmt.For loop)) {
            return Optional.of(Obstacle.uncounted(member.loop()));
        }
        return obstacles.computeIfAbsent(loop.index(), _ -> {
            boolean vouched = member.marking() == Marking.INDEPENDENT;
            List<Var> carried = vouched
                    ? nest.scalars(loop).recurrences()
                    : nest.scalars(loop).carried();
            if (!carried.isEmpty()) {
                return Optional.of(Obstacle.carried(carried.stream()
                        .filter(v -> !v.name().isEmpty())
                        .findFirst()
                        .orElse(carried.getFirst())));
            }
            if (!isReached(loop)) {
                return Optional.empty();
            }
            if (vouched) {
                return certainRace(loop);
            }
            if (Trees.any(loop.body(), Stmt.Print.class::isInstance)) {
                return Optional.of(Obstacle.PRINTS);
            }
            // Only the threads of the outermost loop get their own copies of an array that is reduced.
            Set<Var> reduced = new HashSet<>();
            if (isTop(loop)) {
                member.inMemory()
                        .forEach(reduction -> reduced.addAll(nest.roots().of(reduction.address())));
            }
            return Optional.ofNullable(
                            new Dependences(footprint, scope(loop), around(loop), reduced::contains, rowsApart)
                                    .find(overlaps))
                    .map(conflict -> nest.hasWideAtomics() ? Obstacle.WIDE_ATOMIC : Obstacle.of(conflict));
        });
    }

    /** A loop that is independent only by default runs in order if it plainly is not. The word itself is obeyed. */
    private Optional<Obstacle> certainRace(Stmt.For loop) {
        if (!(loop.source().directive() instanceof LoopDirective directive)
                || directive.mode() != LoopDirective.Mode.UNSPECIFIED) {
            return Optional.empty();
        }
        Set<Var> copied = new HashSet<>(gangPrivate);
        copied.addAll(nest.reducedRoots());
        return Optional.ofNullable(new CertainRaces(footprint, scope(loop), copied::contains).find())
                .map(Obstacle::of);
    }

    private boolean isTop(Stmt.For loop) {
        return nest.top() instanceof Stmt.For top && top.index().equals(loop.index());
    }

    private Set<LoopScope> around(Stmt.For loop) {
        Set<LoopScope> around = new HashSet<>();
        for (LoopScope scope = scope(loop).parent(); scope != null; scope = scope.parent()) {
            around.add(scope);
        }
        return around;
    }

    /** Whether different iterations of the loop never meet, whichever iterations of the loops around it they lie in, but for those of {@code together}. */
    public boolean isParallelAcross(Stmt.For loop, List<Stmt.For> together) {
        Set<LoopScope> scopes = together.stream().map(this::scope).collect(Collectors.toSet());
        return new Dependences(footprint, scope(loop), scopes, _ -> false, rowsApart).find(overlaps) == null;
    }

    /** Whether iterations of the loop may meet in this root. */
    public boolean meetsIn(Stmt.For loop, Var root) {
        return new Dependences(footprint, scope(loop), around(loop), other -> !other.equals(root), rowsApart)
                        .find(List.of())
                != null;
    }

    /** Whether what is loaded through the root stays the same throughout the launch. */
    public boolean isConstant(Var root) {
        return !root.equals(PointerRoots.LOADED)
                && !nest.writes(root)
                && isUnaliased(root)
                && (rowsApart || !nest.writes(PointerRoots.LOADED));
    }

    /** Whether no other pointer reaches what is written through the root, nor writes what is read through it. */
    public boolean isUnaliased(Var root) {
        boolean reachable = (!rowsApart || root.equals(PointerRoots.LOADED))
                && nest.followsPointers()
                && (nest.writes(root)
                        || nest.writes(PointerRoots.LOADED)
                        || !nest.functions().isEmpty());
        return !reachable
                && overlaps.stream()
                        .noneMatch(overlap ->
                                overlap.first().equals(root) || overlap.second().equals(root));
    }
}
