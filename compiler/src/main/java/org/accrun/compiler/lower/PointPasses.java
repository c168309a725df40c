package org.accrun.compiler.lower;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.analysis.Slices;
import org.accrun.compiler.interpret.FoldConstants;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.BatchSteps;
import org.accrun.compiler.pass.ExpandAddresses;
import org.accrun.compiler.pass.FoldTables;
import org.accrun.compiler.pass.HoistLoads;
import org.accrun.compiler.pass.Locations;
import org.accrun.compiler.pass.Pipeline;
import org.accrun.compiler.pass.PromoteScalars;
import org.accrun.compiler.pass.ReuseAccesses;
import org.accrun.compiler.pass.UnrollLoops;
import org.accrun.compiler.pass.WrapIndices;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.schedule.Band;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Slant;

/** What is done to one point of the band before it is mapped to threads, now that the sizes and the pointers are known. */
final class PointPasses {
    /** Local arrays that take no more than this together are worth the registers, however long their loops. */
    private static final int REGISTER_BYTES = 640;

    private static final int FEW_TRIPS = 16;
    private static final int MOST_TRIPS = 32;
    private static final int FEW_STATEMENTS = 256;
    private static final int MOST_STATEMENTS = 3000;

    /** HotSpot compiles only short methods. */
    private static final int MOST_STATEMENTS_ON_CPU = 400;

    private static final int BYTES_IN_FLIGHT = 128;

    private final Nest nest;
    private final Specialisation specialisation;
    private final Target target;
    private final Names names;
    private final Map<Var, Expr> constants = new HashMap<>();

    PointPasses(Nest nest, Specialisation specialisation, Target target) {
        this.nest = nest;
        this.specialisation = specialisation;
        this.target = target;
        this.names = nest.names();
        specialisation.constants().forEach((input, bits) -> constants.put(input, Exprs.constant(input.type(), bits)));
        constants.keySet().removeAll(Trees.assigned(nest.body()));
    }

    Expr folded(Expr expr) {
        return FoldConstants.fold(Exprs.substitute(expr, constants));
    }

    /** Unrolls short loops, and puts what they then reach at fixed places into variables or into the code. */
    List<Stmt> unroll(List<Stmt> point, List<Partial> partials) {
        Set<Var> results = results(point, partials);
        List<Stmt> body = Trees.rewrite(point, stmt -> List.of(Trees.mapExpressions(stmt, this::folded)));
        PointerRoots roots = new PointerRoots(body, Liveness.inputs(body, Set.of()));
        Set<Var> small = smallArrays(body);
        if (Trees.any(body, Stmt.For.class::isInstance)) {
            boolean fits = localBytes(body) <= REGISTER_BYTES;
            body = UnrollLoops.run(
                    body, results, (loop, trips) -> mostStatements(loop, trips, roots, small, fits), names);
        }
        if (!small.isEmpty()) {
            body = Pipeline.simplify(body, results, names);
            body = Pipeline.simplify(FoldTables.run(body, nest.tables()), results, names);
        }
        if (Trees.any(body, Stmt.Allocate.class::isInstance)) {
            Set<Var> shared = storedSideBySide(body);
            body = PromoteScalars.locals(body, local -> !shared.contains(local), REGISTER_BYTES / 4, names);
        }
        List<Stmt.For> band = Band.loops(nest, specialisation.schedule().band()).stream()
                .map(loop -> (Stmt.For) Trees.mapExpressions(loop, this::folded))
                .toList();
        return WrapIndices.run(body, band);
    }

    /** Orders a GPU's loads and stores. Without {@code promised} its compiler takes any two pointers to overlap. */
    Point orderAccesses(Point point, boolean promised) {
        Set<Var> results = point.results();
        List<Stmt> expanded = ExpandAddresses.run(point.body());
        List<Stmt> body = ReuseAccesses.run(expanded, locations(expanded), names);
        if (nest.loops().size() == specialisation.schedule().band().size()) {
            return point.with(promised ? body : hoisted(body));
        }
        if (!(specialisation.schedule() instanceof Schedule.Boxes tiles)) {
            return point.with(hoisted(body));
        }
        Locations locations = locations(body);
        Set<Var> band = Set.copyOf(tiles.band());
        TurnedSteps turned = new TurnedSteps(body, tiles.band().getFirst(), locations, names);
        List<Stmt> best = hoisted(BatchSteps.run(
                body, results, band, hasWholeWarps(tiles) ? turned::turn : UnaryOperator.identity(), locations, names));
        if (!turned.isUsed()) {
            return point.with(best);
        }
        List<Stmt> plain = fillsItsWarps(tiles.axes().getFirst())
                ? body
                : hoisted(BatchSteps.run(body, results, band, UnaryOperator.identity(), locations, names));
        return new Point(plain, point.partials(), point.inStep(), point.turns(), names.relabel(best));
    }

    private List<Stmt> hoisted(List<Stmt> body) {
        return HoistLoads.run(body, locations(body), BYTES_IN_FLIGHT, names);
    }

    /** Whether no warp lies across the edge, so that the code for one which does is not worth compiling well. */
    private boolean fillsItsWarps(Schedule.Axis axis) {
        Stmt.For loop = nest.loop(axis.index());
        return folded(loop.from()) instanceof Expr.Const from
                && folded(loop.to()) instanceof Expr.Const to
                && axis.origin(from.bits()) == from.bits()
                && (to.bits() - from.bits()) % TurnedSteps.WARP == 0;
    }

    /** Whether each warp takes one run of neighbouring iterations. */
    private boolean hasWholeWarps(Schedule.Boxes tiles) {
        return target.warpSize() == TurnedSteps.WARP
                && tiles.axes().getFirst().threads() >= TurnedSteps.WARP
                && tiles.iterations() == 1
                && Slant.of(nest, tiles.band()).isEmpty();
    }

    Locations locations(List<Stmt> body) {
        return Locations.of(body, specialisation.pointers());
    }

    /** The variables that a point leaves for the thread's next one. */
    static Set<Var> results(List<Stmt> point, List<Partial> partials) {
        Set<Var> results = Liveness.inputs(point, Set.of());
        results.retainAll(Trees.assigned(point));
        partials.forEach(partial -> results.addAll(partial.parts()));
        return results;
    }

    /** The roots whose elements could become variables or constants. */
    private Set<Var> smallArrays(List<Stmt> body) {
        Set<Var> small = new HashSet<>(nest.tables().keySet());
        small.retainAll(nest.inputs());
        Trees.visit(body, stmt -> {
            if (stmt instanceof Stmt.Allocate(Var local, Expr.Const bytes)
                    && bytes.bits() <= PlaceLocals.MAX_PRIVATE_BYTES) {
                small.add(local);
            }
        });
        for (Reduction.InMemory reduction : ArrayReductions.of(nest, specialisation.schedule())) {
            if (target.hasGroups()
                    || (folded(reduction.count()) instanceof Expr.Const count
                            && count.bits() <= ArrayReductions.MOST_IN_REGISTERS)) {
                small.addAll(nest.roots().of(reduction.address()));
            }
        }
        return small;
    }

    private static double localBytes(List<Stmt> body) {
        double[] total = {0};
        Trees.visit(
                body,
                stmt -> total[0] += stmt instanceof Stmt.Allocate(Var _, Expr.Const bytes) ? (double) bytes.bits() : 0);
        return total[0];
    }

    private int mostStatements(Stmt.For loop, long trips, PointerRoots roots, Set<Var> small, boolean fits) {
        if (Trees.any(
                List.of(loop),
                stmt -> isLaneLoop(stmt)
                        || stmt instanceof Stmt.Call
                        || stmt instanceof Stmt.Print
                        || stmt instanceof Stmt.Trap)) {
            return 0;
        }
        Set<Var> varying = Slices.forward(List.of(loop.index()), Slices.readers(loop.body()));
        Trees.visit(loop.body(), stmt -> {
            if (stmt instanceof Stmt.For inner
                    && (Exprs.reads(inner.from(), varying) || Exprs.reads(inner.to(), varying))) {
                varying.addAll(Slices.forward(List.of(inner.index()), Slices.readers(inner.body())));
            }
        });
        Set<Var> walked = new HashSet<>();
        Consumer<Expr> access = address -> walked.addAll(Exprs.reads(address, varying) ? roots.of(address) : Set.of());
        Trees.visitExpressions(loop.body(), e -> {
            if (e instanceof Expr.Load load) {
                access.accept(load.address());
            }
        });
        Trees.visit(loop.body(), stmt -> {
            if (stmt instanceof Stmt.Store store) {
                access.accept(store.address());
            }
        });
        boolean walksLocal = walked.stream()
                .anyMatch(root -> small.contains(root) && !nest.inputs().contains(root));
        if (!Collections.disjoint(walked, small) && trips <= (walksLocal && fits ? REGISTER_BYTES / 4 : MOST_TRIPS)) {
            return target.hasGroups()
                    ? MOST_STATEMENTS
                    : nest.tables().keySet().containsAll(intersection(walked, small)) ? 0 : MOST_STATEMENTS_ON_CPU;
        }
        return target.hasGroups() && !walked.isEmpty() && trips <= FEW_TRIPS ? FEW_STATEMENTS : 0;
    }

    private static Set<Var> intersection(Set<Var> first, Set<Var> second) {
        return first.stream().filter(second::contains).collect(Collectors.toSet());
    }

    private boolean isLaneLoop(Stmt stmt) {
        return stmt instanceof Stmt.For loop
                && specialisation.schedule() instanceof Schedule.Lanes lanes
                && lanes.laneLoops().contains(loop.index());
    }

    /** The arrays that are written by a loop whose iterations run side by side, and so can pass on no variable. */
    private Set<Var> storedSideBySide(List<Stmt> body) {
        PointerRoots roots = new PointerRoots(body, Liveness.inputs(body, Set.of()));
        Set<Var> shared = new HashSet<>();
        Trees.visit(body, stmt -> {
            if (stmt instanceof Stmt.For loop
                    && (isLaneLoop(loop)
                            || (specialisation.schedule() instanceof Schedule.Cores cores
                                    && cores.vectorLoops().contains(loop.index())))) {
                Set<Var> stored = new HashSet<>();
                Trees.visit(
                        loop.body(),
                        inner -> stored.addAll(inner instanceof Stmt.Store s ? roots.of(s.address()) : Set.of()));
                stored.removeAll(Trees.assigned(loop.body()));
                shared.addAll(stored);
            }
        });
        return shared;
    }
}
