package org.accrun.compiler.analysis;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link Shape} behind each pointer that a body receives, from what it and its functions do with the values that
 * they load. The order of statements is ignored. A word counts as a pointer only if it is loaded as one, or is used as an address.
 */
public final class Shapes {
    /** An input, an allocation, or the words that one place in the code loads. */
    private static final class Origin {
        final Shape shape = new Shape();
        boolean loaded;
        boolean local;

        /** Its value is a pointer by its type, or is made one. */
        boolean pointer;
    }

    /** The origins that a value may stem from, each with the offsets from it. A plain number stems from {@link #zero}. */
    private record Value(Map<Origin, Stride> offsets) {
        boolean add(Value other) {
            boolean changed = false;
            for (Map.Entry<Origin, Stride> entry : List.copyOf(other.offsets.entrySet())) {
                Stride before = offsets.get(entry.getKey());
                changed |= !offsets.merge(entry.getKey(), entry.getValue(), Stride::or)
                        .equals(before);
            }
            return changed;
        }
    }

    private record Stored(Value address, Value value, Type type) {}

    private final Origin zero = new Origin();
    private final Map<Var, Origin> roots = new LinkedHashMap<>();
    private final Map<Expr.Load, Origin> loads = new LinkedHashMap<>();
    private final Map<Var, Value> variables = new HashMap<>();
    private final Map<String, Value> results = new HashMap<>();
    private final Map<String, Function> functions = new HashMap<>();
    private final Map<Stmt, Stored> stores = new LinkedHashMap<>();
    private boolean changed = true;

    /** {@code known} has the values that some of the integer inputs may have. */
    public Shapes(List<Stmt> body, List<Function> called, List<Var> inputs, Map<Var, Stride> known) {
        called.forEach(function -> functions.put(function.name(), function));
        for (Var input : inputs) {
            Stride value = known.getOrDefault(input, Stride.ANY);
            flow(
                    variable(input),
                    input.type().isPointer() ? from(root(input, false), Stride.of(0)) : from(zero, value));
        }
        while (changed) {
            changed = false;
            Trees.visit(body, stmt -> propagate(stmt, ""));
            called.forEach(function -> Trees.visit(function.body(), stmt -> propagate(stmt, function.name())));
        }
        Trees.visit(body, this::describe);
        called.forEach(function -> Trees.visit(function.body(), this::describe));
    }

    /** The shape behind a pointer that the body receives. */
    public Shape of(Var root) {
        return Objects.requireNonNull(roots.get(root)).shape;
    }

    private Origin root(Var variable, boolean local) {
        Origin origin = roots.computeIfAbsent(variable, _ -> new Origin());
        origin.pointer = true;
        origin.local = local;
        return origin;
    }

    private void propagate(Stmt stmt, String function) {
        List<Value> operands = Trees.expressions(stmt).stream().map(this::value).toList();
        switch (stmt) {
            case Stmt.Assign s -> flow(variable(s.target()), operands.getFirst());
            case Stmt.Allocate s -> flow(variable(s.target()), from(root(s.target(), true), Stride.of(0)));
            case Stmt.Store s
            when isWord(s.value().type()) -> {
                Stored stored = stores.computeIfAbsent(
                        s, _ -> new Stored(none(), none(), s.value().type()));
                flow(stored.address(), value(s.address()));
                flow(stored.value(), value(s.value()));
            }
            case Stmt.Return s
            when s.value() != null -> flow(results.computeIfAbsent(function, _ -> none()), value(s.value()));
            case Stmt.Call s
            when s.callee() instanceof Expr.Symbol(String name) -> {
                List<Var> parameters =
                        Objects.requireNonNull(functions.get(name)).parameters();
                for (int i = 0; i < parameters.size(); i++) {
                    flow(variable(parameters.get(i)), value(s.arguments().get(i)));
                }
                if (s.result() != null) {
                    flow(variable(s.result()), results.getOrDefault(name, none()));
                }
            }
            default -> {
                if (Trees.target(stmt) instanceof Var target) {
                    flow(variable(target), from(zero, Stride.ANY));
                }
            }
        }
    }

    private Value value(Expr expr) {
        List<Value> operands = Trees.operands(expr).stream().map(this::value).toList();
        if (operands.stream().anyMatch(operand -> operand.offsets().isEmpty()) && !(expr instanceof Expr.Select)) {
            return none(); // not reached yet
        }
        return switch (expr) {
            case Var e -> variable(e);
            case Expr.Const e -> from(zero, Stride.of(e.bits()));
            case Expr.Offset _ -> moved(operands.get(0), number(operands.get(1)));
            case Expr.Select _ -> union(operands.get(1), operands.get(2));
            case Expr.Load e when isWord(e.type()) -> load(e, operands.getFirst());
            case Expr.Convert e
            when e.op() == ConvertOp.REINTERPRET
                    && isWord(e.type())
                    && isWord(e.value().type()) -> {
                operands.getFirst()
                        .offsets()
                        .keySet()
                        .forEach(origin -> origin.pointer |= e.type().isPointer() && origin.loaded);
                yield operands.getFirst();
            }
            case Expr.Convert e
            when e.type().isInteger() && e.value().type().isInteger() -> from(zero, number(operands.getFirst()));
            case Expr.Binary e when e.type().isInteger() -> binary(e.op(), operands.get(0), operands.get(1));
            default -> from(zero, Stride.ANY);
        };
    }

    /** A pointer that is kept in an integer stays one when a number is added, or a tag is set or cleared. */
    private Value binary(BinaryOp op, Value left, Value right) {
        Stride by = number(right);
        return switch (op) {
            case ADD -> isNumber(left) ? moved(right, number(left)) : moved(left, by);
            case SUB -> isNumber(right) ? moved(left, by.times(Stride.of(-1))) : from(zero, Stride.ANY);
            case MUL -> from(zero, number(left).times(by));
            case SHL -> from(zero, by.period() == 0 ? number(left).times(Stride.of(1L << by.phase())) : Stride.ANY);
            case AND, OR -> isNumber(left) ? from(zero, Stride.ANY) : moved(left, Stride.ANY);
            default -> from(zero, Stride.ANY);
        };
    }

    /** A load gives what lay there before the launch, and what the body may have stored there. */
    private Value load(Expr.Load load, Value address) {
        Origin origin = loads.computeIfAbsent(load, _ -> new Origin());
        origin.loaded = true;
        origin.pointer |= load.type().isPointer();
        Value value = from(origin, Stride.of(0));
        for (Stored stored : stores.values()) {
            if (mayMeet(
                    address,
                    stored.address(),
                    load.type().isPointer() && stored.type().isPointer())) {
                value.add(stored.value());
            }
        }
        return value;
    }

    private boolean mayMeet(Value first, Value second, boolean acrossOrigins) {
        return first.offsets().entrySet().stream()
                .anyMatch(a -> second.offsets().entrySet().stream()
                        .anyMatch(b -> !a.getKey().equals(zero)
                                && (a.getKey().equals(b.getKey())
                                        || (acrossOrigins
                                                && (a.getKey().loaded || b.getKey().loaded)
                                                && !a.getKey().local
                                                && !b.getKey().local))
                                && a.getValue().meets(Long.BYTES, b.getValue(), Long.BYTES)));
    }

    private void describe(Stmt stmt) {
        for (Expr expr : Trees.expressions(stmt)) {
            Trees.visit(expr, this::describe);
            PointerRoots.numbered(expr)
                    .forEach(pointer -> origins(pointer).forEach(origin -> origin.shape.kept = true));
        }
        switch (stmt) {
            case Stmt.Store s -> store(s.address(), s.value(), s.access());
            case Stmt.Atomic s -> store(s.address(), s.operand(), s.access());
            case Stmt.CompareExchange s -> store(s.address(), s.replacement(), s.access());
            default -> {}
        }
        for (Reduction reduction : Trees.reductions(stmt)) {
            if (reduction instanceof Reduction.InMemory r) {
                add(
                        moved(value(r.address()), new Stride(0, r.element().bytes())),
                        r.element(),
                        Access.INTERNAL,
                        true,
                        null,
                        false);
            }
        }
    }

    private void describe(Expr expr) {
        if (expr instanceof Expr.Load load) {
            Origin loaded = loads.get(load);
            add(
                    value(load.address()),
                    load.type(),
                    load.access(),
                    false,
                    loaded != null && loaded.pointer ? loaded.shape : null,
                    false);
        } else if (expr instanceof Expr.Compare || (expr instanceof Expr.Binary e && e.op() == BinaryOp.SUB)) {
            for (Origin left : origins(Trees.operands(expr).getFirst())) {
                for (Origin right : origins(Trees.operands(expr).getLast())) {
                    left.shape.compared.add(right.shape);
                    right.shape.compared.add(left.shape);
                }
            }
        }
    }

    private void store(Expr address, Expr stored, Access access) {
        List<Origin> origins = origins(stored);
        boolean lasting = value(address).offsets().keySet().stream().anyMatch(origin -> !origin.local);
        origins.forEach(origin -> origin.shape.kept |= lasting);
        // A struct is copied word by word, and the body may follow one of those words elsewhere.
        boolean copied = value(stored).offsets().keySet().stream().anyMatch(this::mayLoadFollowed);
        add(value(address), stored.type(), access, true, null, !origins.isEmpty() || copied);
    }

    private boolean mayLoadFollowed(Origin word) {
        return loads.entrySet().stream()
                .anyMatch(own -> own.getValue().equals(word)
                        && loads.entrySet().stream()
                                .anyMatch(other -> other.getValue().pointer
                                        && mayMeet(
                                                value(own.getKey().address()),
                                                value(other.getKey().address()),
                                                false)));
    }

    private void add(
            Value address, Type type, Access access, boolean writes, @Nullable Shape target, boolean storesAddress) {
        address.offsets()
                .forEach((origin, offset) ->
                        origin.shape.fields.add(new Shape.Field(offset, type, access, writes, target, storesAddress)));
    }

    /** The pointers that an expression may stem from. */
    private List<Origin> origins(Expr expr) {
        return isWord(expr.type())
                ? value(expr).offsets().keySet().stream()
                        .filter(origin -> origin.pointer)
                        .toList()
                : List.of();
    }

    private static boolean isWord(Type type) {
        return type.isPointer() || type == Type.I64;
    }

    private boolean isNumber(Value value) {
        return value.offsets().size() == 1 && value.offsets().containsKey(zero);
    }

    private Stride number(Value value) {
        return isNumber(value) ? Objects.requireNonNull(value.offsets().get(zero)) : Stride.ANY;
    }

    private Value variable(Var variable) {
        return variables.computeIfAbsent(variable, _ -> none());
    }

    private void flow(Value into, Value value) {
        changed |= into.add(value);
    }

    private static Value none() {
        return new Value(new LinkedHashMap<>());
    }

    private static Value from(Origin origin, Stride offset) {
        Value value = none();
        value.offsets().put(origin, offset);
        return value;
    }

    private static Value union(Value first, Value second) {
        Value both = none();
        both.add(first);
        both.add(second);
        return both;
    }

    private static Value moved(Value value, Stride by) {
        Value moved = none();
        value.offsets().forEach((origin, offset) -> moved.offsets().put(origin, offset.plus(by)));
        return moved;
    }
}
