package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.accrun.compiler.interpret.FoldConstants;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Turns small objects in memory into variables, where their address is used only to load and store parts at fixed
 * offsets: the host's scalars and pointers, and locals that a reduction clause kept in memory.
 */
public final class PromoteScalars {
    private static final int MAX_PARTS = 16;

    /** The variable that now holds the part of {@code object} at {@code offset}. */
    public record Part(Var object, long offset, Var variable) {}

    /**
     * The outcome.
     *
     * @param parts those of the host's objects
     */
    public record Promoted(List<Stmt> body, List<Part> parts) {}

    private record Place(Var object, long offset) {}

    private final Names names;
    private final Map<Var, TreeMap<Long, Var>> objects = new LinkedHashMap<>();

    private final int mostParts;

    private PromoteScalars(int mostParts, Names names) {
        this.mostParts = mostParts;
        this.names = names;
    }

    /** Promotes what it can of the local arrays that {@code wanted} accepts, with up to so many elements in each. */
    public static List<Stmt> locals(List<Stmt> body, Predicate<Var> wanted, int mostParts, Names names) {
        return new PromoteScalars(mostParts, names)
                .promote(body, List.of(), wanted)
                .body();
    }

    /**
     * Promotes what it can.
     *
     * @param hostObjects variables that hold the address of a scalar or pointer of the host
     */
    public static Promoted run(List<Stmt> body, Collection<Var> hostObjects, Names names) {
        return new PromoteScalars(MAX_PARTS, names).promote(body, hostObjects, _ -> true);
    }

    private Promoted promote(List<Stmt> body, Collection<Var> hostObjects, Predicate<Var> wanted) {
        hostObjects.forEach(object -> objects.put(object, new TreeMap<>()));
        Map<Var, Integer> assignments = Stmts.assignmentCounts(body);
        Trees.visit(body, stmt -> {
            if (stmt instanceof Stmt.Allocate s
                    && s.bytes() instanceof Expr.Const
                    && assignments.getOrDefault(s.target(), 0) == 1
                    && wanted.test(s.target())) {
                objects.put(s.target(), new TreeMap<>());
            }
        });
        List<Stmt> split = Trees.rewrite(body, stmt -> List.of(splitChosenLoad(stmt)));
        Trees.visit(split, this::survey);
        List<Part> parts = new ArrayList<>();
        for (Var object : hostObjects) {
            objects.getOrDefault(object, new TreeMap<>())
                    .forEach((offset, variable) -> parts.add(new Part(object, offset, variable)));
        }
        return new Promoted(Trees.rewrite(split, this::rewrite), parts);
    }

    /** {@code std::max} and its like choose between two addresses, and then load. */
    private Stmt splitChosenLoad(Stmt stmt) {
        if (stmt instanceof Stmt.Assign s
                && s.value() instanceof Expr.Load load
                && load.address() instanceof Expr.Select choice
                && Exprs.reads(choice, objects.keySet())) {
            return new Stmt.If(
                    choice.condition(),
                    List.of(splitChosenLoad(
                            Stmts.assign(s.target(), new Expr.Load(load.type(), choice.ifTrue(), load.access())))),
                    List.of(splitChosenLoad(
                            Stmts.assign(s.target(), new Expr.Load(load.type(), choice.ifFalse(), load.access())))));
        }
        return stmt;
    }

    private @Nullable Place place(Expr address) {
        if (address instanceof Expr.Offset o
                && o.pointer() instanceof Var object
                && o.bytes() instanceof Expr.Const offset) {
            return objects.containsKey(object) ? new Place(object, offset.bits()) : null;
        }
        return address instanceof Var object && objects.containsKey(object) ? new Place(object, 0) : null;
    }

    private void survey(Stmt stmt) {
        if (stmt instanceof Stmt.Store s) {
            accessed(s.address(), s.value().type());
            survey(s.value());
            return;
        }
        for (Reduction reduction : Trees.reductions(stmt)) {
            if (reduction instanceof Reduction.InMemory r
                    && r.count() instanceof Expr.Const count
                    && count.bits() <= MAX_PARTS) {
                elements(r, count.bits()).forEach(address -> accessed(address, r.element()));
            } else if (reduction instanceof Reduction.InMemory r) {
                survey(r.address());
            }
        }
        Trees.expressions(Trees.mapReductions(stmt, r -> new Reduction.InVariables(r.name(), r.operator(), List.of())))
                .forEach(this::survey);
    }

    private static List<Expr> elements(Reduction.InMemory reduction, long count) {
        return LongStream.range(0, count)
                .mapToObj(i -> FoldConstants.fold(Exprs.element(
                        reduction.address(), Exprs.i64(i), reduction.element().bytes())))
                .toList();
    }

    private void survey(Expr expr) {
        switch (expr) {
            case Expr.Load load -> accessed(load.address(), load.type());
            case Var variable -> objects.remove(variable);
            default -> Trees.operands(expr).forEach(this::survey);
        }
    }

    private void accessed(Expr address, Type type) {
        Place place = place(address);
        if (place == null) {
            survey(address);
            return;
        }
        TreeMap<Long, Var> parts = Objects.requireNonNull(objects.get(place.object()));
        Map.Entry<Long, Var> before = parts.lowerEntry(place.offset());
        Long after = parts.higherKey(place.offset());
        Type held = parts.computeIfAbsent(
                        place.offset(), _ -> names.variable(place.object().name(), type))
                .type();
        if (held.bytes() != type.bytes()
                || parts.size() > mostParts
                || (before != null && before.getKey() + before.getValue().type().bytes() > place.offset())
                || (after != null && after < place.offset() + type.bytes())) {
            objects.remove(place.object());
        }
    }

    private @Nullable Var part(Expr address) {
        Place place = place(address);
        return place == null
                ? null
                : Objects.requireNonNull(objects.get(place.object())).get(place.offset());
    }

    private List<Stmt> rewrite(Stmt original) {
        Stmt stmt = Trees.mapExpressions(
                original,
                expr -> Trees.rewrite(expr, e -> {
                    Var part = e instanceof Expr.Load load ? part(load.address()) : null;
                    return part == null ? e : as(part, e.type());
                }));
        if (stmt instanceof Stmt.Store s && part(s.address()) instanceof Var part) {
            return List.of(Stmts.assign(part, as(s.value(), part.type())));
        }
        if (stmt instanceof Stmt.Allocate s && objects.get(s.target()) instanceof TreeMap<Long, Var> parts) {
            return parts.values().stream()
                    .map(part -> Stmts.assign(part, Exprs.constant(part.type(), 0)))
                    .toList();
        }
        return List.of(Trees.mapReductions(stmt, this::inVariables));
    }

    private Reduction inVariables(Reduction reduction) {
        if (reduction instanceof Reduction.InMemory r
                && place(r.address()) != null
                && r.count() instanceof Expr.Const count) {
            return new Reduction.InVariables(
                    r.name(),
                    r.operator(),
                    elements(r, count.bits()).stream().map(this::part).toList());
        }
        return reduction;
    }

    private static Expr as(Expr value, Type type) {
        return value.type() == type
                ? value
                : Exprs.reinterpret(Exprs.reinterpret(value, Type.integer(type.bytes())), type);
    }
}
