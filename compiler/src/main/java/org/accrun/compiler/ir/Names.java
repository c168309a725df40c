package org.accrun.compiler.ir;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Hands out variables and labels that are new to one body of code. */
public final class Names {
    private int next;

    private Names(int next) {
        this.next = next;
    }

    /** For code that is built from nothing but these names. */
    public static Names fresh() {
        return new Names(0);
    }

    /** For code that is added to {@code body}, which may also use {@code others}. */
    public static Names after(List<Stmt> body, Collection<Var> others) {
        Names names = fresh();
        Trees.variables(body).forEach(variable -> names.skip(variable.id()));
        others.forEach(variable -> names.skip(variable.id()));
        Trees.visit(body, stmt -> {
            if (stmt instanceof Stmt.Block block) {
                names.skip(block.label());
            } else if (stmt instanceof Stmt.Loop loop) {
                names.skip(loop.label());
            }
        });
        return names;
    }

    private void skip(int id) {
        next = Math.max(next, id + 1);
    }

    public int label() {
        return next++;
    }

    public Var variable(String name, Type type) {
        return new Var(name, next++, type);
    }

    public Var temporary(Type type) {
        return variable("", type);
    }

    public Var like(Var variable) {
        return variable(variable.name(), variable.type());
    }

    /** Appends the assignment of {@code value} to a new variable. */
    public Var define(String name, Expr value, List<Stmt> out) {
        Var variable = variable(name, value.type());
        out.add(new Stmt.Assign(variable, value));
        return variable;
    }

    /** A copy of {@code body}, which no jump leaves, that can stand beside the original. */
    public List<Stmt> relabel(List<Stmt> body) {
        Map<Integer, Integer> labels = new HashMap<>();
        UnaryOperator<Integer> rename = old -> labels.computeIfAbsent(old, _ -> label());
        return Trees.rewrite(
                body,
                stmt -> List.of(
                        switch (stmt) {
                            case Stmt.Block s -> new Stmt.Block(rename.apply(s.label()), s.body());
                            case Stmt.Loop s -> new Stmt.Loop(rename.apply(s.label()), s.body(), s.source());
                            case Stmt.Break s -> new Stmt.Break(rename.apply(s.label()));
                            case Stmt.Continue s -> new Stmt.Continue(rename.apply(s.label()));
                            default -> stmt;
                        }));
    }
}
