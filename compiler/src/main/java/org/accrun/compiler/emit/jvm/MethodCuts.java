package org.accrun.compiler.emit.jvm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * A body cut into methods that are short enough to be compiled: HotSpot only ever interprets one of more than 8,000 bytes.
 * Sizes are estimates, in bytes.
 */
final class MethodCuts {
    private static final int WHOLE_METHOD = 7500;
    /** Smaller, since variables take twice the bytes when they are shared. */
    private static final int PIECE = 3300;
    /** A statement has up to two bodies and its own expressions, and must fit a piece. */
    private static final int PART = PIECE / 3;

    private static final int PIECE_CALL = 30;

    /**
     * Statements that became a method. It returns 0, or the {@link #code} of the jump that left it.
     *
     * @param exits the jumps that may leave it
     */
    record Piece(List<Stmt> body, Set<Stmt> exits) {}

    private record Sized(List<Stmt> body, int size) {}

    private final IdentityHashMap<Stmt, Piece> piecesByCall = new IdentityHashMap<>();
    private final List<Piece> pieces = new ArrayList<>();
    private final Map<Var, Integer> shared = new HashMap<>();
    private final List<Stmt> root;
    private int nextId;
    private int exitLabel;

    /** @param inputs the variables that have values before the body starts */
    MethodCuts(List<Stmt> body, List<Var> inputs, @Nullable Type result) {
        int[] size = {16 * inputs.size()};
        Trees.visit(body, stmt -> size[0] += size(stmt));
        if (size[0] <= WHOLE_METHOD) {
            root = body;
            return;
        }
        Stream.concat(inputs.stream(), Trees.variables(body).stream())
                .forEach(v -> nextId = Math.max(nextId, v.id() + 1));
        Trees.visit(body, stmt -> exitLabel = Math.max(exitLabel, label(stmt) + 1));
        Var returned = result == null ? null : new Var("", nextId++, result);
        root = List.of(
                new Stmt.Block(exitLabel, fit(withoutReturns(body, returned)).body()), new Stmt.Return(returned));
        findShared(inputs);
    }

    List<Stmt> root() {
        return root;
    }

    List<Piece> pieces() {
        return pieces;
    }

    /** The piece that a statement stands for, or null. */
    @Nullable
    Piece pieceAt(Stmt stmt) {
        return piecesByCall.get(stmt);
    }

    /** The variables that must outlive a call of a piece, with their places in the frame. */
    Map<Var, Integer> shared() {
        return shared;
    }

    static int code(Stmt jump) {
        return 2 * label(jump) + (jump instanceof Stmt.Break ? 1 : 2);
    }

    private static int label(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Block s -> s.label();
            case Stmt.Loop s -> s.label();
            case Stmt.Break s -> s.label();
            case Stmt.Continue s -> s.label();
            default -> -1;
        };
    }

    private List<Stmt> withoutReturns(List<Stmt> body, @Nullable Var returned) {
        return Trees.rewrite(body, stmt -> {
            if (!(stmt instanceof Stmt.Return exit)) {
                return List.of(stmt);
            }
            Stmt leave = new Stmt.Break(exitLabel);
            return returned == null || exit.value() == null
                    ? List.of(leave)
                    : List.of(new Stmt.Assign(returned, exit.value()), leave);
        });
    }

    private Sized fit(List<Stmt> body) {
        List<Sized> parts = new ArrayList<>();
        for (Stmt stmt : body) {
            Stmt small =
                    size(stmt) <= PART ? stmt : Trees.mapExpressions(stmt, expr -> hoist(shorten(expr, parts), parts));
            int[] size = {size(small)};
            Stmt fitted = Trees.mapBodies(small, inner -> {
                Sized sized = fit(inner);
                size[0] += sized.size();
                return sized.body();
            });
            parts.add(new Sized(List.of(fitted), size[0]));
        }
        List<Sized> level = parts;
        while (level.stream().mapToInt(Sized::size).sum() > PART) {
            level = gather(level);
        }
        return join(level);
    }

    private Expr shorten(Expr expr, List<Sized> before) {
        Expr shortened = Trees.mapOperands(expr, operand -> shorten(operand, before));
        return size(shortened) > PART / 4 ? hoist(shortened, before) : shortened;
    }

    private Expr hoist(Expr expr, List<Sized> before) {
        if (Trees.operands(expr).isEmpty()) {
            return expr;
        }
        Stmt.Assign assign = new Stmt.Assign(new Var("", nextId++, expr.type()), expr);
        before.add(new Sized(List.of(assign), size(assign)));
        return assign.target();
    }

    private List<Sized> gather(List<Sized> parts) {
        List<Sized> calls = new ArrayList<>();
        for (int start = 0, end = 0; start < parts.size(); start = end) {
            int size = parts.get(end++).size();
            while (end < parts.size() && size + parts.get(end).size() <= PIECE) {
                size += parts.get(end++).size();
            }
            calls.add(new Sized(List.of(outline(join(parts.subList(start, end)).body())), PIECE_CALL));
        }
        return calls;
    }

    private static Sized join(List<Sized> parts) {
        return new Sized(
                parts.stream().flatMap(part -> part.body().stream()).toList(),
                parts.stream().mapToInt(Sized::size).sum());
    }

    private Stmt outline(List<Stmt> body) {
        Set<Stmt> exits = new LinkedHashSet<>();
        Set<Integer> own = new HashSet<>();
        Trees.visit(body, stmt -> {
            Piece inner = pieceAt(stmt);
            if (inner != null) {
                exits.addAll(inner.exits());
            } else if (stmt instanceof Stmt.Break || stmt instanceof Stmt.Continue) {
                exits.add(stmt);
            } else {
                own.add(label(stmt));
            }
        });
        exits.removeIf(jump -> own.contains(label(jump)));
        Stmt call = new Stmt.Call(null, new Expr.Symbol(""), List.of(), Position.UNKNOWN);
        pieces.add(new Piece(body, exits));
        piecesByCall.put(call, pieces.getLast());
        return call;
    }

    private void findShared(List<Var> inputs) {
        Set<Var> seen = new HashSet<>(inputs);
        seen.addAll(Trees.variables(root));
        for (Piece piece : pieces) {
            Set<Var> carried = Exposure.of(piece.body());
            for (Var variable : Trees.variables(piece.body())) {
                if (!seen.add(variable) || carried.contains(variable)) {
                    shared.putIfAbsent(variable, shared.size());
                }
            }
        }
    }

    private static int size(Stmt stmt) {
        int size =
                switch (stmt) {
                    case Stmt.Assign _, Stmt.Store _ -> 10;
                    case Stmt.If _, Stmt.Block _, Stmt.Loop _, Stmt.Break _, Stmt.Continue _, Stmt.Return _ -> 6;
                    default -> 40;
                };
        for (Expr expr : Trees.expressions(stmt)) {
            size += size(expr);
        }
        return size;
    }

    private static int size(Expr expr) {
        int size =
                switch (expr) {
                    case Expr.Binary e ->
                        switch (e.op()) {
                            case SDIV, UDIV, SREM, UREM, UMIN, UMAX -> 28;
                            default -> 2;
                        };
                    case Expr.Offset _ -> 1;
                    case Var _, Expr.Const _, Expr.Convert _ -> 4;
                    default -> 10;
                };
        for (Expr operand : Trees.operands(expr)) {
            size += size(operand);
        }
        return size;
    }
}
