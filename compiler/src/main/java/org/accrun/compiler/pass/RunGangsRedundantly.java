package org.accrun.compiler.pass;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Runs a {@code parallel} region once for each gang that {@code num_gangs} asks for, where the program could tell. In
 * every other region, code outside the gang loops runs once, and those loops use as many threads as suit the device.
 */
public final class RunGangsRedundantly {
    private final List<Var> counts;
    private final List<Var> numbers = new ArrayList<>();
    private final Names names;

    private RunGangsRedundantly(List<Var> counts, Names names) {
        this.counts = counts;
        this.names = names;
    }

    /**
     * Returns the body with a loop over the gangs around it, or as it is.
     *
     * @param counts variables that hold the number of gangs in each dimension
     * @param firstprivate the variables of which each gang has its own copy
     */
    public static List<Stmt> run(
            List<Stmt> body, List<Var> counts, Set<Var> firstprivate, Position position, Names names) {
        List<Reduction> reductions = new ArrayList<>();
        Set<Var> reduced = new HashSet<>();
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.Reduces s) {
                reductions.add(s.reduction());
                reduced.addAll(s.reduction() instanceof Reduction.InVariables r ? r.parts() : List.of());
            }
        }
        List<Stmt> redundant = Trees.rewrite(body, stmt -> isGangLoop(stmt) ? List.of() : List.of(stmt));
        boolean partitioned = Trees.any(body, RunGangsRedundantly::isGangLoop);
        boolean visible = Trees.any(
                redundant,
                stmt -> stmt instanceof Stmt.Atomic
                        || stmt instanceof Stmt.CompareExchange
                        || stmt instanceof Stmt.Print
                        || reduced.contains(Trees.target(stmt))
                        || (stmt instanceof Stmt.Store
                                && !partitioned
                                && reductions.stream().anyMatch(r -> r instanceof Reduction.InMemory)));
        if (!visible || Trees.any(body, stmt -> stmt instanceof Stmt.Loop && isGangLoop(stmt))) {
            return body;
        }
        return new RunGangsRedundantly(counts, names).wrap(body, reductions, firstprivate, position);
    }

    /** A marked loop that names no level counts as one, and so does not hold another. */
    static boolean isGangLoop(Stmt stmt) {
        return Stmts.isLoop(stmt)
                && Stmts.source(stmt).directive() instanceof LoopDirective d
                && d.mode() != LoopDirective.Mode.SEQ
                && (d.levels().isEmpty() || d.levels().contains(LoopDirective.Level.GANG));
    }

    private List<Stmt> wrap(List<Stmt> body, List<Reduction> reductions, Set<Var> firstprivate, Position position) {
        List<Stmt> out = new ArrayList<>();
        List<Stmt> gangBody = new ArrayList<>();
        firstprivate.stream()
                .sorted(Comparator.comparingInt(Var::id))
                .forEach(own -> gangBody.add(Stmts.assign(own, names.define("", own, out))));
        Var gang = names.variable("gang", Type.I32);
        Expr total = i32(1);
        for (Var count : counts) {
            numbers.add(names.define("", binary(BinaryOp.UREM, binary(BinaryOp.UDIV, gang, total), count), gangBody));
            total = mul(total, count);
        }
        gangBody.addAll(partition(body, Set.of()));
        LoopDirective directive = new LoopDirective(
                LoopDirective.Mode.INDEPENDENT, Set.of(LoopDirective.Level.GANG), 1, 1, List.of(), reductions);
        out.add(new Stmt.For(gang, i32(0), total, i32(1), gangBody, new LoopSource(position, directive)));
        return out;
    }

    private List<Stmt> partition(List<Stmt> body, Set<Integer> taken) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.For loop
                    && isGangLoop(loop)
                    && loop.source().directive() instanceof LoopDirective d
                    && !taken.contains(d.gangDimension())) {
                Set<Integer> inner = new HashSet<>(taken);
                inner.add(d.gangDimension());
                out.add(share(loop, d.gangDimension() - 1, partition(loop.body(), inner)));
            } else {
                out.add(Trees.mapBodies(stmt, inner -> partition(inner, taken)));
            }
        }
        return out;
    }

    /** One gang's share of a loop: every so many iterations. */
    private Stmt share(Stmt.For loop, int dimension, List<Stmt> body) {
        Type type = loop.index().type();
        Expr count = resize(counts.get(dimension), type);
        Expr first = add(loop.from(), resize(numbers.get(dimension), type));
        Var turn = names.temporary(type);
        Expr turns = ceilDiv(binary(BinaryOp.SMAX, sub(loop.to(), first), 0), count);
        List<Stmt> iteration = Stmts.concat(List.of(Stmts.assign(loop.index(), add(first, mul(turn, count)))), body);
        return new Stmt.For(turn, constant(type, 0), turns, loop.step(), iteration, loop.source());
    }
}
