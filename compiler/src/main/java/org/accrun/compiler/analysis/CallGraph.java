package org.accrun.compiler.analysis;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Which of a program's functions may call which. */
public final class CallGraph {
    private final Map<String, Function> functions = new HashMap<>();
    private final List<Function> addressTaken = new ArrayList<>();
    private final Map<String, Set<String>> callees = new HashMap<>();
    private final Map<String, Boolean> recursive = new HashMap<>();

    public CallGraph(Program program) {
        program.functions().forEach(function -> functions.put(function.name(), function));
        for (Program.HostSymbol symbol : program.symbols()) {
            Function function = functions.get(symbol.name());
            if (function != null) {
                addressTaken.add(function);
            }
        }
    }

    /** A kernel calls nothing through a pointer. */
    public CallGraph(Kernel kernel) {
        kernel.functions().forEach(function -> functions.put(function.name(), function));
    }

    public Function function(String name) {
        return Objects.requireNonNull(functions.get(name), name);
    }

    /** The functions that a call may reach: for one through a pointer, those whose address is taken and whose types fit. */
    public List<Function> candidates(Stmt.Call call) {
        if (call.callee() instanceof Expr.Symbol symbol) {
            return List.of(function(symbol.name()));
        }
        List<Type> arguments = call.arguments().stream().map(Expr::type).toList();
        return addressTaken.stream()
                .filter(f -> f.parameters().stream().map(Var::type).toList().equals(arguments))
                .filter(f -> call.result() == null || call.result().type() == f.result())
                .toList();
    }

    public boolean isRecursive(Function function) {
        return recursive.computeIfAbsent(function.name(), name -> {
            Set<String> seen = new HashSet<>();
            Deque<String> pending = new ArrayDeque<>(callees(name));
            while (!pending.isEmpty() && !seen.contains(name)) {
                String next = pending.pop();
                if (seen.add(next)) {
                    pending.addAll(callees(next));
                }
            }
            return seen.contains(name);
        });
    }

    private Set<String> callees(String caller) {
        return callees.computeIfAbsent(caller, _ -> {
            Set<String> found = new HashSet<>();
            Trees.visit(function(caller).body(), stmt -> {
                if (stmt instanceof Stmt.Call call) {
                    candidates(call).forEach(callee -> found.add(callee.name()));
                }
            });
            return found;
        });
    }
}
