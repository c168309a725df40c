package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.accrun.compiler.analysis.CallGraph;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Puts the body of each function in the place of its calls, so that the analyses see a region whole. A call through a
 * pointer becomes a choice among the functions that fit it. Calls of recursive functions stay, as do all further calls
 * once a region has grown very large.
 */
public final class InlineCalls {
    private static final int MAX_INLINED_STATEMENTS = 200_000;
    private static final int MAX_DEPTH = 64;

    /** Starts the names of the library's functions that stand in for atomic operations on more than a word. */
    private static final String WIDE_ATOMIC = "accrun.__atomic_";

    private final CallGraph graph;
    private final Names names;
    private boolean wideAtomics;
    private int budget = MAX_INLINED_STATEMENTS;

    public InlineCalls(CallGraph graph, Names names) {
        this.graph = graph;
        this.names = names;
    }

    boolean sawWideAtomics() {
        return wideAtomics;
    }

    /** A copy of a region's or function's body in which every variable is new, or as {@code variables} has it. */
    public List<Stmt> instantiate(List<Stmt> body, Map<Var, Var> variables, @Nullable Var result) {
        return instantiate(body, variables, result, 0);
    }

    private List<Stmt> instantiate(List<Stmt> body, Map<Var, Var> variables, @Nullable Var result, int depth) {
        List<Stmt> renamed = Stmts.rename(names.relabel(body), v -> variables.computeIfAbsent(v, names::like));
        int end = names.label();
        return List.of(new Stmt.Block(end, Trees.rewrite(renamed, stmt -> switch (stmt) {
            case Stmt.Return s
            when result != null && s.value() != null -> List.of(Stmts.assign(result, s.value()), new Stmt.Break(end));
            case Stmt.Return _ -> List.of(new Stmt.Break(end));
            case Stmt.Call s ->
                s.callee() instanceof Expr.Symbol callee
                        ? direct(s, graph.function(callee.name()), depth)
                        : indirect(s, depth);
            default -> List.of(stmt);
        })));
    }

    private List<Stmt> direct(Stmt.Call call, Function callee, int depth) {
        wideAtomics |= callee.name().startsWith(WIDE_ATOMIC);
        if (graph.isRecursive(callee) || budget < 0 || depth > MAX_DEPTH) {
            return List.of(
                    new Stmt.Call(call.result(), new Expr.Symbol(callee.name()), call.arguments(), call.position()));
        }
        budget -= Stmts.size(callee.body());
        List<Stmt> out = new ArrayList<>();
        Map<Var, Var> variables = new HashMap<>();
        for (int i = 0; i < callee.parameters().size(); i++) {
            Var parameter = callee.parameters().get(i);
            variables.put(
                    parameter, names.define(parameter.name(), call.arguments().get(i), out));
        }
        out.addAll(instantiate(calledFrom(callee.body(), call.position()), variables, call.result(), depth + 1));
        return out;
    }

    private List<Stmt> indirect(Stmt.Call call, int depth) {
        int end = names.label();
        List<Stmt> choices = new ArrayList<>();
        for (Function callee : graph.candidates(call)) {
            Expr chosen = Exprs.compare(CompareOp.EQ, call.callee(), new Expr.Symbol(callee.name()));
            choices.add(Stmts.when(chosen, Stmts.concat(direct(call, callee, depth), List.of(new Stmt.Break(end)))));
        }
        choices.add(new Stmt.Trap("this pointer does not lead to a function that the device can run", call.position()));
        return List.of(new Stmt.Block(end, choices));
    }

    private static List<Stmt> calledFrom(List<Stmt> body, Position call) {
        UnaryOperator<Access> access =
                a -> new Access(a.position().calledFrom(call), a.name(), a.elementBytes(), a.structBytes(), a.packed());
        List<Stmt> loads = Trees.rewriteExpressions(
                body,
                e -> e instanceof Expr.Load l ? new Expr.Load(l.type(), l.address(), access.apply(l.access())) : e);
        return Trees.rewrite(
                loads,
                stmt -> List.of(
                        switch (stmt) {
                            case Stmt.Store s -> new Stmt.Store(s.address(), s.value(), access.apply(s.access()));
                            case Stmt.Trap s ->
                                new Stmt.Trap(s.message(), s.position().calledFrom(call));
                            case Stmt.Call s ->
                                new Stmt.Call(
                                        s.result(),
                                        s.callee(),
                                        s.arguments(),
                                        s.position().calledFrom(call));
                            default ->
                                Trees.mapSource(
                                        stmt,
                                        source ->
                                                new LoopSource(source.position().calledFrom(call), source.directive()));
                        }));
    }
}
