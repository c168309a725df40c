package org.accrun.compiler.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.GuardGangResults;
import org.accrun.compiler.pass.MeasureLocals;
import org.accrun.compiler.pass.Pipeline;
import org.accrun.compiler.pass.RunGangsRedundantly;

/**
 * Splits a region into steps. Each outermost loop becomes a nest; so does each run of other statements with effects.
 * Whether a nest runs in parallel is left to its launch.
 */
public final class Planner {
    /**
     * The steps of a region.
     *
     * @param gangCounts variables that the host sets to the number of gangs in each dimension
     */
    public record Plan(List<Step> steps, List<Var> gangCounts) {}

    private final PreparedRegion region;
    private final Names names;
    private final Liveness liveness;

    private Planner(PreparedRegion region, List<Stmt> body, Set<Var> results) {
        this.region = region;
        this.names = region.names();
        this.liveness = Liveness.of(body, results);
    }

    /**
     * Plans a region.
     *
     * @param results the variables whose final values the program sees
     * @param privateRoots the variables that point to what a clause of the construct makes private
     * @param severalGangs whether {@code num_gangs} asks for more than one
     * @param deviceNames those by which a {@code device_type} clause may mean the device; none for an NVIDIA GPU
     */
    public static Plan plan(
            PreparedRegion region,
            Set<Var> results,
            Set<Var> privateRoots,
            boolean severalGangs,
            List<String> deviceNames) {
        Names names = region.names();
        List<Var> gangCounts = Stream.generate(() -> names.variable("gangs", Type.I32))
                .limit(3)
                .toList();
        List<Stmt> body = Pipeline.simplify(region.body(deviceNames), results, names);
        if (region.region().construct() == Region.Construct.PARALLEL) {
            body = GuardGangResults.run(body, privateRoots);
        }
        if (severalGangs && region.region().construct() == Region.Construct.PARALLEL) {
            Set<Var> firstprivate = region.results(_ -> true);
            firstprivate.removeAll(results);
            body = Pipeline.simplify(
                    RunGangsRedundantly.run(
                            body, gangCounts, firstprivate, region.region().position(), names),
                    results,
                    names);
        }
        List<Reduction> clauses = body.stream()
                .filter(Stmt.Reduces.class::isInstance)
                .flatMap(stmt -> Trees.reductions(stmt).stream())
                .toList();
        body = Trees.rewrite(body, stmt -> stmt instanceof Stmt.Reduces ? List.of() : List.of(stmt));
        body = MeasureLocals.run(body, names);
        return new Plan(new Planner(region, body, results).steps(body, clauses), gangCounts);
    }

    private List<Step> steps(List<Stmt> body, List<Reduction> clauses) {
        List<Step> steps = new ArrayList<>();
        List<Stmt> run = new ArrayList<>();
        for (Stmt stmt : body) {
            List<Stmt> alone = List.of(stmt);
            boolean leaves = Stmts.jumpsOut(alone);
            if (!leaves
                    && !holdsCandidate(alone)
                    && !Trees.any(alone, inner -> inner instanceof Stmt.Allocate && !Stmts.isLoop(stmt))) {
                run.add(stmt);
                continue;
            }
            flush(run, clauses, steps);
            steps.add(Stmts.isLoop(stmt) && !leaves ? offload(alone, clauses, true, false) : driven(stmt, clauses));
        }
        flush(run, clauses, steps);
        return steps;
    }

    /** Whether there is a loop that some launch might run in parallel. */
    private boolean holdsCandidate(List<Stmt> body) {
        return Trees.any(
                body,
                stmt -> Stmts.isLoop(stmt)
                        && Marking.of(Stmts.source(stmt), region.region().construct()) != Marking.SEQ);
    }

    /** Gives the device the run from its first statement that needs the device to its last. */
    private void flush(List<Stmt> run, List<Reduction> clauses, List<Step> steps) {
        int first = 0;
        int end = run.size();
        while (first < end && !needsDevice(run.get(first))) {
            steps.add(driven(run.get(first++), clauses));
        }
        while (end > first && !needsDevice(run.get(end - 1))) {
            end--;
        }
        if (first < end) {
            steps.add(offload(List.copyOf(run.subList(first, end)), clauses, true, false));
        }
        run.subList(end, run.size()).forEach(stmt -> steps.add(driven(stmt, clauses)));
        run.clear();
    }

    private static boolean needsDevice(Stmt stmt) {
        return Trees.any(
                List.of(stmt),
                inner -> Stmts.isLoop(inner) || (Stmts.hasEffect(inner) && !(inner instanceof Stmt.Trap)));
    }

    private Step driven(Stmt stmt, List<Reduction> clauses) {
        List<List<Stmt>> bodies = Trees.bodies(stmt);
        List<Reduction> inner =
                Stream.concat(Trees.reductions(stmt).stream(), clauses.stream()).toList();
        return bodies.isEmpty()
                ? new Step.Simple(stmt)
                : new Step.Compound(
                        stmt, bodies.stream().map(body -> steps(body, inner)).toList());
    }

    private Step offload(List<Stmt> original, List<Reduction> clauses, boolean bold, boolean apart) {
        Stmt last = original.getLast();
        Set<Var> results = liveness.after(last);
        boolean loop = original.size() == 1 && Stmts.isLoop(last) && holdsCandidate(original);
        Outline outline = Outline.of(original, results, bold, apart, loop, names);
        Nest nest = new Nest(region, outline, clauses, apart);
        boolean drivable = loop && holdsCandidate(Trees.bodies(last).getFirst());
        return new Step.Offload(
                outline.prologue(),
                nest,
                new Planner(region, outline.epilogue(), results).steps(outline.epilogue(), clauses),
                () -> offload(original, clauses, false, apart),
                () -> offload(original, clauses, true, true),
                drivable ? () -> driven(last, clauses) : null,
                () -> sequence(Stmts.concat(Distribution.of(nest), outline.epilogue()), results, clauses));
    }

    private Step sequence(List<Stmt> body, Set<Var> results, List<Reduction> clauses) {
        return new Step.Compound(
                new Stmt.Block(names.label(), body), List.of(new Planner(region, body, results).steps(body, clauses)));
    }
}
