package org.accrun.backend.cuda;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;

/** Tells whether a kernel's functions call themselves, directly or through each other. */
final class Recursion {
    private final Map<String, Function> unvisited = new HashMap<>();
    private final Set<String> active = new HashSet<>();

    private Recursion() {}

    static boolean occursIn(Kernel kernel) {
        Recursion search = new Recursion();
        kernel.functions().forEach(function -> search.unvisited.put(function.name(), function));
        return !kernel.functions().isEmpty() && search.closesCycle(kernel.body());
    }

    private boolean closesCycle(List<Stmt> body) {
        return Trees.any(body, stmt -> stmt instanceof Stmt.Call call && closesCycle((Expr.Symbol) call.callee()));
    }

    private boolean closesCycle(Expr.Symbol callee) {
        Function function = unvisited.remove(callee.name());
        if (function == null) {
            return active.contains(callee.name());
        }
        active.add(callee.name());
        boolean cycle = closesCycle(function.body());
        active.remove(callee.name());
        return cycle;
    }
}
