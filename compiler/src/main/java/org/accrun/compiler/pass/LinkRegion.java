package org.accrun.compiler.pass;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.CallGraph;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Makes a region self-contained. Calls are inlined, and the address of each global becomes a variable of the region,
 * which the functions that stay receive as further arguments.
 */
public final class LinkRegion {
    /**
     * A region with nothing left to look up.
     *
     * @param captures the variable for each capture
     * @param symbols the variable for each symbol that is used
     * @param functions those that are still called
     * @param wideAtomics whether it has operations that are atomic only as long as no two iterations meet in them
     */
    public record Linked(
            List<Stmt> body,
            List<Var> captures,
            Map<String, Var> symbols,
            List<Function> functions,
            boolean wideAtomics) {}

    private final CallGraph graph;
    private final Names names;
    private final InlineCalls inliner;
    private final Map<String, Var> symbols = new LinkedHashMap<>();
    private final Map<String, Function> kept = new LinkedHashMap<>();
    private final Deque<String> pending = new ArrayDeque<>();

    private LinkRegion(Program program, Names names) {
        this.graph = new CallGraph(program);
        this.names = names;
        this.inliner = new InlineCalls(graph, names);
    }

    public static Linked run(Program program, Region region, Names names) {
        return new LinkRegion(program, names).link(region);
    }

    private Linked link(Region region) {
        Map<Var, Var> variables = new HashMap<>();
        List<Var> captures = renamed(
                region.captures().stream().map(Region.Capture::parameter).toList(), variables);
        List<Stmt> body = bindSymbols(inliner.instantiate(region.body(), variables, null));
        while (!pending.isEmpty()) {
            String name = pending.pop();
            if (!kept.containsKey(name)) {
                kept.put(name, instantiate(graph.function(name)));
            }
        }
        Set<Var> read = new HashSet<>();
        kept.values().forEach(function -> read.addAll(Trees.read(function.body())));
        List<Var> passed = symbols.values().stream().filter(read::contains).toList();
        return new Linked(
                withArguments(body, passed),
                captures,
                symbols,
                kept.values().stream().map(f -> withParameters(f, passed)).toList(),
                inliner.sawWideAtomics());
    }

    private List<Var> renamed(List<Var> parameters, Map<Var, Var> variables) {
        return parameters.stream()
                .map(parameter -> variables.computeIfAbsent(parameter, names::like))
                .toList();
    }

    private Function instantiate(Function function) {
        Map<Var, Var> variables = new HashMap<>();
        List<Var> parameters = renamed(function.parameters(), variables);
        Var result = function.result() == null ? null : names.temporary(function.result());
        List<Stmt> body = Stmts.concat(
                bindSymbols(inliner.instantiate(function.body(), variables, result)), List.of(new Stmt.Return(result)));
        return new Function(
                function.name(), function.sourceName(), function.position(), parameters, function.result(), body);
    }

    private List<Stmt> bindSymbols(List<Stmt> body) {
        UnaryOperator<Expr> bind = expr -> Trees.rewrite(
                expr,
                e -> e instanceof Expr.Symbol s
                        ? symbols.computeIfAbsent(s.name(), name -> names.variable(name, Type.PTR))
                        : e);
        return Trees.rewrite(body, stmt -> {
            if (stmt instanceof Stmt.Call call && call.callee() instanceof Expr.Symbol callee) {
                pending.add(callee.name());
                return List.of(new Stmt.Call(
                        call.result(),
                        callee,
                        call.arguments().stream().map(bind).toList(),
                        call.position()));
            }
            return List.of(Trees.mapExpressions(stmt, bind));
        });
    }

    /** The function, taking {@code passed} as further parameters and handing them on to all that it calls. */
    public static Function withParameters(Function function, List<Var> passed) {
        List<Var> parameters =
                Stream.concat(function.parameters().stream(), passed.stream()).toList();
        return new Function(
                function.name(),
                function.sourceName(),
                function.position(),
                parameters,
                function.result(),
                withArguments(function.body(), passed));
    }

    public static List<Stmt> withArguments(List<Stmt> body, List<Var> passed) {
        return Trees.rewrite(
                body,
                stmt -> List.of(
                        stmt instanceof Stmt.Call s
                                ? new Stmt.Call(
                                        s.result(),
                                        s.callee(),
                                        Stream.<Expr>concat(s.arguments().stream(), passed.stream())
                                                .toList(),
                                        s.position())
                                : stmt));
    }
}
