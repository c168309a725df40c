package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;

/** Removes the jumps that lead where control would go anyway, and the blocks that then have no use. */
final class NeedlessJumps {
    /** Beyond this depth the jumps stay, so that a long chain of early exits stays flat. */
    private static final int DEEPEST_ELSE = 48;

    private final Set<Integer> brokenOutOf = new HashSet<>();

    private NeedlessJumps() {}

    static List<Stmt> remove(List<Stmt> body) {
        return new NeedlessJumps().tidy(body, Set.of(new Stmt.Return(null)), 0);
    }

    /** {@code implied} are the jumps that mean the same as reaching the end of {@code body}. */
    private List<Stmt> tidy(List<Stmt> body, Set<Stmt> implied, int depth) {
        List<Stmt> out = new ArrayList<>();
        for (int i = 0; i < body.size(); i++) {
            List<Stmt> rest = body.subList(i + 1, body.size());
            if (body.get(i) instanceof Stmt.If branch
                    && !rest.isEmpty()
                    && depth < DEEPEST_ELSE
                    && skipsRest(branch, implied)) {
                Stmt both = branch.then().isEmpty()
                        ? new Stmt.If(branch.condition(), rest, branch.otherwise())
                        : new Stmt.If(branch.condition(), branch.then(), rest);
                add(both, implied, depth, out);
                break;
            }
            add(body.get(i), rest.isEmpty() ? implied : Set.of(), depth, out);
        }
        return out;
    }

    private static boolean skipsRest(Stmt.If branch, Set<Stmt> implied) {
        List<Stmt> arm = branch.then().isEmpty() ? branch.otherwise() : branch.then();
        return (branch.then().isEmpty() != branch.otherwise().isEmpty()) && isImplied(arm.getLast(), implied);
    }

    private static boolean isImplied(Stmt statement, Set<Stmt> implied) {
        return Trees.bodies(statement).isEmpty() && implied.contains(statement);
    }

    private void add(Stmt statement, Set<Stmt> implied, int depth, List<Stmt> out) {
        if (isImplied(statement, implied)) {
            return;
        }
        switch (statement) {
            case Stmt.Block(int label, List<Stmt> body) -> {
                Set<Stmt> inside = new HashSet<>(implied);
                inside.add(new Stmt.Break(label));
                List<Stmt> tidied = tidy(body, inside, depth + 1);
                out.addAll(brokenOutOf.contains(label) ? List.of(new Stmt.Block(label, tidied)) : tidied);
            }
            case Stmt.Loop loop ->
                out.add(Trees.mapBodies(loop, body -> tidy(body, Set.of(new Stmt.Continue(loop.label())), depth + 1)));
            case Stmt.Break(int label) -> {
                brokenOutOf.add(label);
                out.add(statement);
            }
            default -> out.add(Trees.mapBodies(statement, body -> tidy(body, implied, depth + 1)));
        }
    }
}
