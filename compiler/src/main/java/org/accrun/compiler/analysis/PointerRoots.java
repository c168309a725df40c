package org.accrun.compiler.analysis;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * The objects that each pointer of a body may point into. A root is a pointer that the body receives, the target of an
 * allocation, or {@link #LOADED}.
 */
public final class PointerRoots {
    /** Stands for wherever a pointer leads that was read from memory or made from a number. */
    public static final Var LOADED = new Var("", -1, Type.PTR);

    private final Map<Var, Set<Var>> roots = new HashMap<>();
    private final Set<Var> escaping = new HashSet<>();
    private final Set<Var> holdingPointers = new HashSet<>();
    private final Map<Var, Set<Var>> compared = new HashMap<>();

    /**
     * Analyses a body.
     *
     * @param inputs the variables that have a value on entry
     */
    public PointerRoots(List<Stmt> body, Collection<Var> inputs) {
        Deque<Var> changed = new ArrayDeque<>();
        inputs.forEach(input -> flow(input, Set.of(input), changed));
        Trees.visit(body, stmt -> define(stmt, changed));
        Map<Var, List<Stmt>> readers = Slices.readers(body);
        while (!changed.isEmpty()) {
            readers.getOrDefault(changed.pop(), List.of()).forEach(stmt -> define(stmt, changed));
        }
        Trees.visit(body, this::findEscapes);
    }

    private void define(Stmt stmt, Deque<Var> changed) {
        if (Trees.target(stmt) instanceof Var target && target.type().isPointer()) {
            flow(
                    target,
                    stmt instanceof Stmt.Assign s
                            ? of(s.value())
                            : Set.of(stmt instanceof Stmt.Allocate ? target : LOADED),
                    changed);
        }
    }

    private void flow(Var pointer, Set<Var> more, Deque<Var> changed) {
        if (pointer.type().isPointer()
                && roots.computeIfAbsent(pointer, _ -> new LinkedHashSet<>()).addAll(List.copyOf(more))) {
            changed.add(pointer);
        }
    }

    public Set<Var> of(Expr pointer) {
        return switch (pointer) {
            case Var v -> roots.getOrDefault(v, Set.of());
            case Expr.Offset o -> of(o.pointer());
            case Expr.Select s -> {
                Set<Var> both = new LinkedHashSet<>(of(s.ifTrue()));
                both.addAll(of(s.ifFalse()));
                yield both;
            }
            case Expr.Const _ -> Set.of();
            default -> Set.of(LOADED);
        };
    }

    /** Whether a pointer into the root is stored or handed to a function, so that any part of it may be touched. */
    public boolean escapes(Var root) {
        return escaping.contains(root);
    }

    /** Whether pointers are loaded from the root. */
    public boolean holdsPointers(Var root) {
        return holdingPointers.contains(root);
    }

    /** Whether pointers into the two roots are compared, or one is subtracted from the other. */
    public boolean areCompared(Var first, Var second) {
        return compared.getOrDefault(first, Set.of()).contains(second)
                || compared.getOrDefault(second, Set.of()).contains(first);
    }

    private void compare(Expr first, Expr second) {
        of(first)
                .forEach(root ->
                        compared.computeIfAbsent(root, _ -> new HashSet<>()).addAll(of(second)));
    }

    private void findEscapes(Stmt stmt) {
        List<Expr> leaving =
                switch (stmt) {
                    case Stmt.Store s -> List.of(s.value());
                    case Stmt.Call s -> s.arguments();
                    case Stmt.Print s -> s.arguments();
                    default -> List.of();
                };
        leaving.stream().filter(e -> e.type().isPointer()).forEach(e -> escaping.addAll(of(e)));
        for (Expr expr : Trees.expressions(stmt)) {
            Trees.visit(expr, e -> {
                if (e instanceof Expr.Load load && load.type().isPointer()) {
                    holdingPointers.addAll(of(load.address()));
                } else if (e instanceof Expr.Compare c && c.left().type().isPointer()) {
                    compare(c.left(), c.right());
                } else if (e instanceof Expr.Binary b && isNumberOfPointer(b.left()) && isNumberOfPointer(b.right())) {
                    compare(
                            Trees.operands(b.left()).getFirst(),
                            Trees.operands(b.right()).getFirst());
                }
            });
            numbered(expr).forEach(pointer -> escaping.addAll(of(pointer)));
        }
    }

    /** The pointers that the expression turns into numbers, other than to subtract one from another. */
    public static List<Expr> numbered(Expr expr) {
        if (expr instanceof Expr.Binary b
                && b.op() == BinaryOp.SUB
                && isNumberOfPointer(b.left())
                && isNumberOfPointer(b.right())) {
            return List.of();
        }
        if (isNumberOfPointer(expr)) {
            return Trees.operands(expr);
        }
        List<Expr> found = new ArrayList<>();
        Trees.operands(expr).forEach(operand -> found.addAll(numbered(operand)));
        return found;
    }

    private static boolean isNumberOfPointer(Expr expr) {
        return expr instanceof Expr.Convert c && c.value().type().isPointer();
    }
}
