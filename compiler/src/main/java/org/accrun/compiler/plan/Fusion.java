package org.accrun.compiler.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Neighbouring nests as one, which passes over memory once. It does what they do if their bounds are equal and no two of
 * its iterations meet, which a launch must find to hold whatever the directives vouch for.
 *
 * @param prologue gives the nest its inputs, and may be run in vain
 * @param boundsAgree to be evaluated after the prologue
 * @param steps how many steps it stands for
 */
public record Fusion(List<Stmt> prologue, Expr boundsAgree, Nest nest, List<Step> epilogue, int steps) {
    private static final int MOST_NESTS = 6;
    private static final int MOST_STATEMENTS = 200;

    /** The fusions of the offload that {@code steps} start with, the longest first. */
    public static List<Fusion> of(List<Step> steps) {
        List<Fusion> found = new ArrayList<>();
        Step.Offload first = (Step.Offload) steps.getFirst();
        Fusion fusion = new Fusion(first.prologue(), Exprs.TRUE, first.nest(), first.epilogue(), 1);
        List<Step> between = new ArrayList<>();
        for (Step step : steps.subList(1, steps.size())) {
            if (step instanceof Step.Offload next) {
                fusion = found.size() + 1 < MOST_NESTS
                        ? fusion.with(between, next.prologue(), next.nest(), next.epilogue())
                        : null;
                if (fusion == null) {
                    break;
                }
                found.addFirst(fusion);
                between.clear();
            } else {
                between.add(step);
            }
        }
        return found;
    }

    /** This with one more nest, which has the steps {@code before} and {@code after} it. */
    @Nullable
    Fusion with(List<Step> between, List<Stmt> before, Nest other, List<Step> after) {
        List<Step> postponed =
                Stream.concat(epilogue.stream(), between.stream()).toList();

        List<Stmt.For> own = levels(nest);
        List<Stmt.For> added = levels(other);
        if (own.isEmpty()
                || !indexTypes(own).equals(indexTypes(added))
                || Collections.disjoint(nest.pointers(), other.pointers())
                || Stmts.size(nest.body()) + Stmts.size(other.body()) > MOST_STATEMENTS
                || !postponed.stream().allMatch(Step::onlyComputes)
                || passesValues(postponed, before, other)) {
            return null;
        }
        Expr agree = boundsAgree;
        Map<Var, Var> renamed = new HashMap<>();
        Trees.assigned(other.body()).stream()
                .filter(variable ->
                        !other.inputs().contains(variable) && !other.outputs().contains(variable))
                .forEach(variable -> renamed.put(variable, nest.names().like(variable)));
        for (int level = 0; level < own.size(); level++) {
            Stmt.For a = own.get(level);
            Stmt.For b = added.get(level);
            agree = Exprs.and(
                    agree,
                    Exprs.and(
                            Exprs.compare(CompareOp.EQ, a.from(), b.from()),
                            Exprs.compare(CompareOp.EQ, a.to(), b.to())));
            renamed.put(b.index(), a.index());
        }
        List<Stmt> second = Stmts.rename(nest.names().relabel(other.body()), v -> renamed.getOrDefault(v, v));
        Stmt merged = merge(
                own.getFirst(),
                (Stmt.For) second.getFirst(),
                own.size(),
                iteration -> ForwardedTemporaries.forward(
                        iteration, own.stream().map(Stmt.For::index).toList(), nest.temporaries(), nest.names()));
        Assumptions assumptions = new Assumptions(
                Stream.concat(nest.assumptions().unchanged().stream(), other.assumptions().unchanged().stream())
                        .toList(),
                List.of(),
                Set.of(),
                true);
        Set<Var> results = new HashSet<>(nest.outputs());
        results.addAll(other.outputs());
        List<Stmt> both = Stmts.concat(prologue, before);
        return new Fusion(
                both,
                agree,
                nest.with(new Outline(both, assumptions, List.of(merged), results, List.of())),
                Stream.concat(postponed.stream(), after.stream()).toList(),
                steps + between.size() + 1);
    }

    /** The loops of a nest that is rectangular, with nothing but arithmetic between them and plain accesses inside; else none. */
    static List<Stmt.For> levels(Nest nest) {
        boolean plain = nest.assumptions().untouched().isEmpty()
                && nest.assumptions().unaliased().isEmpty()
                && !nest.asksForItsThread()
                && !nest.has(stmt ->
                        stmt instanceof Stmt.Allocate || (Stmts.hasEffect(stmt) && !(stmt instanceof Stmt.Store)));
        Set<Var> assigned = Trees.assigned(nest.body());
        List<Stmt.For> levels = new ArrayList<>();
        List<Stmt> body = nest.body();
        for (Nest.Member member : nest.loops()) {
            if (!plain
                    || nest.top() == null
                    || !(member.loop() instanceof Stmt.For loop)
                    || !(body.getLast() instanceof Stmt.For last && last.index().equals(loop.index()))
                    || !body.subList(0, body.size() - 1).stream()
                            .allMatch(s -> s instanceof Stmt.Assign a && !Exprs.loads(a.value()))
                    || !Exprs.isConstant(loop.step(), 1)
                    || Stream.of(loop.from(), loop.to()).anyMatch(e -> Exprs.reads(e, assigned) || Exprs.loads(e))
                    || member.marking() == Marking.SEQ
                    || !member.inMemory().isEmpty()) {
                return List.of();
            }
            levels.add(loop);
            body = loop.body();
        }
        return levels;
    }

    private static List<Type> indexTypes(List<Stmt.For> loops) {
        return loops.stream().map(loop -> loop.index().type()).toList();
    }

    /** Whether a variable would be read or assigned in another order than before. */
    private boolean passesValues(List<Step> postponed, List<Stmt> before, Nest next) {
        List<Stmt> late = postponed.stream()
                .map(step -> step instanceof Step.Simple simple ? simple.stmt() : ((Step.Compound) step).stmt())
                .toList();
        Set<Var> written = new HashSet<>(Trees.assigned(late));
        written.addAll(nest.outputs());
        Set<Var> read = new HashSet<>(Trees.read(Stmts.concat(prologue, late)));
        read.addAll(nest.inputs());
        Set<Var> writtenNext = new HashSet<>(Trees.assigned(before));
        writtenNext.addAll(next.outputs());
        Set<Var> readNext = new HashSet<>(Trees.read(before));
        readNext.addAll(next.inputs());
        Set<Var> scratch = new HashSet<>(Trees.assigned(nest.body()));
        return !Collections.disjoint(written, readNext)
                || !Collections.disjoint(written, writtenNext)
                || !Collections.disjoint(read, writtenNext)
                || !Collections.disjoint(scratch, readNext)
                || !Collections.disjoint(scratch, writtenNext)
                || !Collections.disjoint(
                        Trees.assigned(next.body()).stream()
                                .filter(readNext::contains)
                                .toList(),
                        read);
    }

    private static Stmt merge(Stmt.For a, Stmt.For b, int levels, UnaryOperator<List<Stmt>> innermost) {
        List<Stmt> body;
        if (levels == 1) {
            body = innermost.apply(Stmts.concat(a.body(), b.body()));
        } else {
            body = new ArrayList<>(a.body().subList(0, a.body().size() - 1));
            body.addAll(b.body().subList(0, b.body().size() - 1));
            body.add(merge((Stmt.For) a.body().getLast(), (Stmt.For) b.body().getLast(), levels - 1, innermost));
        }
        List<Reduction> reductions = Stream.concat(a.source().reductions().stream(), b.source().reductions().stream())
                .toList();
        LoopSource source =
                new LoopSource(a.source().position(), LoopDirective.of(LoopDirective.Mode.AUTO, reductions));
        List<Stmt> fused = body;
        return Trees.mapSource(Trees.mapBodies(a, _ -> fused), _ -> source);
    }
}
