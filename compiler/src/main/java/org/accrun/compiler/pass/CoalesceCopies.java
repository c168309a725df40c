package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Makes {@code x = y; loop; y = x} the loop alone, on {@code y}, where nothing else uses {@code x}. SSA form leaves such copies
 * around an inner loop that accumulates, and they keep it from being mapped together with the loop around it.
 */
public final class CoalesceCopies {
    private final Map<Var, Integer> reads;
    private final Map<Var, Integer> assignments;
    private final Set<Var> results;

    private CoalesceCopies(List<Stmt> body, Set<Var> results) {
        this.reads = Stmts.readCounts(body);
        this.assignments = Stmts.assignmentCounts(body);
        this.results = results;
    }

    public static List<Stmt> run(List<Stmt> body, Set<Var> results, Names names) {
        CoalesceCopies pass = new CoalesceCopies(body, results);
        return Trees.rewrite(
                body, stmt -> List.of(stmt instanceof Stmt.For ? Trees.mapBodies(stmt, pass::around) : stmt));
    }

    /** Only a loop's body that has one loop among assignments is looked at. */
    private List<Stmt> around(List<Stmt> body) {
        List<Stmt> others =
                body.stream().filter(stmt -> !(stmt instanceof Stmt.Assign)).toList();
        if (others.size() != 1 || !(others.getFirst() instanceof Stmt.For)) {
            return body;
        }
        List<Stmt> current = body;
        for (Stmt stmt : body.subList(0, body.indexOf(others.getFirst()))) {
            if (stmt instanceof Stmt.Assign(Var inner, Var outer) && isCopy(current, inner, outer)) {
                List<Stmt> rest = new ArrayList<>(current);
                rest.removeAll(List.of(stmt, Stmts.assign(outer, inner)));
                current = Stmts.rename(rest, variable -> variable.equals(inner) ? outer : variable);
                reads.merge(outer, reads.getOrDefault(inner, 0) - 2, Integer::sum);
                assignments.merge(outer, assignments.getOrDefault(inner, 0) - 2, Integer::sum);
            }
        }
        return current;
    }

    private boolean isCopy(List<Stmt> body, Var inner, Var outer) {
        int in = body.indexOf(Stmts.assign(inner, outer));
        int out = body.indexOf(Stmts.assign(outer, inner));
        if (in < 0 || out < in + 2 || results.contains(inner)) {
            return false;
        }
        List<Stmt> between = body.subList(in + 1, out);
        return !Trees.variables(between).contains(outer)
                && !Trees.assigned(between).contains(outer)
                && Stmts.readCounts(between).getOrDefault(inner, 0) + 1 == reads.getOrDefault(inner, 0)
                && Stmts.assignmentCounts(between).getOrDefault(inner, 0) + 1 == assignments.getOrDefault(inner, 0);
    }
}
