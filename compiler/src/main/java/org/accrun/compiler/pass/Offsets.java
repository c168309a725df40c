package org.accrun.compiler.pass;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.interpret.FoldConstants;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** Turns the pointers into one object into offsets from its start, so that the object can be moved or laid out anew. */
public final class Offsets {
    private Offsets() {}

    /** How far an address lies past the root, if it is written as the root plus something. */
    public static @Nullable Expr past(Expr address, Var root) {
        if (address instanceof Expr.Offset o && past(o.pointer(), root) instanceof Expr before) {
            return Exprs.isConstant(before, 0) ? o.bytes() : Exprs.add(before, o.bytes());
        }
        return address.equals(root) ? Exprs.i64(0) : null;
    }

    /**
     * The body with each address in the root written as the root plus an offset, and no other pointer into it. It is empty
     * if such pointers may lead elsewhere too, or serve for more than loads and stores.
     */
    public static Optional<List<Stmt>> of(List<Stmt> body, Var root, Names names) {
        PointerRoots roots = new PointerRoots(body, Liveness.inputs(body, Set.of()));
        Predicate<Expr> inside = e -> e.type().isPointer() && roots.of(e).contains(root);
        if (roots.escapes(root) || Trees.any(body, stmt -> !isPlain(stmt, root, inside, roots))) {
            return Optional.empty();
        }
        Map<Var, Expr> offsets = new HashMap<>(Map.of(root, Exprs.i64(0)));
        Trees.assigned(body).stream()
                .filter(inside)
                .forEach(pointer -> offsets.computeIfAbsent(pointer, _ -> names.variable(pointer.name(), Type.I64)));
        List<Stmt> moved = rewrite(
                body, (address, _) -> inside.test(address) ? new Expr.Offset(root, offset(address, offsets)) : address);
        return Optional.of(Trees.rewrite(
                moved,
                stmt -> List.of(
                        stmt instanceof Stmt.Assign s && offsets.get(s.target()) instanceof Var offset
                                ? Stmts.assign(offset, offset(s.value(), offsets))
                                : stmt)));
    }

    private static boolean isPlain(Stmt stmt, Var root, Predicate<Expr> inside, PointerRoots roots) {
        if (Trees.target(stmt) instanceof Var target && inside.test(target)) {
            return target.equals(root)
                    ? stmt instanceof Stmt.Allocate
                    : stmt instanceof Stmt.Assign s
                            && roots.of(target).size() == 1
                            && isDerived(s.value(), inside)
                            && isPlain(s.value(), inside, roots);
        }
        return Trees.expressions(stmt).stream()
                .allMatch(e -> inside.test(e)
                        ? stmt instanceof Stmt.Store && isDerived(e, inside) && isPlain(e, inside, roots)
                        : isPlain(e, inside, roots));
    }

    private static boolean isPlain(Expr expr, Predicate<Expr> inside, PointerRoots roots) {
        return !Trees.any(
                expr,
                e -> inside.test(e)
                        ? roots.of(e).size() > 1
                        : Trees.operands(e).stream()
                                .anyMatch(operand -> inside.test(operand)
                                        && !(e instanceof Expr.Load && isDerived(operand, inside))));
    }

    private static boolean isDerived(Expr pointer, Predicate<Expr> inside) {
        return switch (pointer) {
            case Expr.Offset e -> isDerived(e.pointer(), inside);
            case Expr.Select e -> isDerived(e.ifTrue(), inside) && isDerived(e.ifFalse(), inside);
            default -> inside.test(pointer);
        };
    }

    private static Expr offset(Expr pointer, Map<Var, Expr> offsets) {
        return FoldConstants.node(
                switch (pointer) {
                    case Expr.Offset e -> Exprs.add(offset(e.pointer(), offsets), e.bytes());
                    case Expr.Select e ->
                        new Expr.Select(e.condition(), offset(e.ifTrue(), offsets), offset(e.ifFalse(), offsets));
                    default -> Objects.requireNonNull(offsets.get(pointer));
                });
    }

    /** Gives each load and store that is written in terms of the root the address that follows from its offset and type. */
    public static List<Stmt> relocate(List<Stmt> body, Var root, BiFunction<Expr, Type, Expr> place) {
        return rewrite(
                body,
                (address, type) -> past(address, root) instanceof Expr offset ? place.apply(offset, type) : address);
    }

    /** Visits the offset and type of each such load and store. */
    public static void visit(List<Stmt> body, Var root, BiConsumer<Expr, Type> visitor) {
        relocate(body, root, (offset, type) -> {
            visitor.accept(offset, type);
            return root;
        });
    }

    private static List<Stmt> rewrite(List<Stmt> body, BiFunction<Expr, Type, Expr> moved) {
        return Trees.rewrite(
                Trees.rewriteExpressions(
                        body,
                        e -> e instanceof Expr.Load l
                                ? new Expr.Load(l.type(), moved.apply(l.address(), l.type()), l.access())
                                : e),
                stmt -> List.of(
                        stmt instanceof Stmt.Store s
                                ? new Stmt.Store(
                                        moved.apply(s.address(), s.value().type()), s.value(), s.access())
                                : stmt));
    }
}
