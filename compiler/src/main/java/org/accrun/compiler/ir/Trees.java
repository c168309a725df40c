package org.accrun.compiler.ir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks and rebuilds statements and expressions, so that a pass spells out only the nodes it cares about. */
public final class Trees {
    private Trees() {}

    public static List<Expr> operands(Expr expr) {
        return switch (expr) {
            case Var _, Expr.Const _, Expr.Symbol _, Expr.Query _ -> List.of();
            case Expr.Binary e -> List.of(e.left(), e.right());
            case Expr.Compare e -> List.of(e.left(), e.right());
            case Expr.Convert e -> List.of(e.value());
            case Expr.Select e -> List.of(e.condition(), e.ifTrue(), e.ifFalse());
            case Expr.Offset e -> List.of(e.pointer(), e.bytes());
            case Expr.Load e -> List.of(e.address());
            case Expr.Apply e -> e.operands();
        };
    }

    /** {@code expr} with {@code f} applied to each direct operand. */
    public static Expr mapOperands(Expr expr, UnaryOperator<Expr> f) {
        return switch (expr) {
            case Var _, Expr.Const _, Expr.Symbol _, Expr.Query _ -> expr;
            case Expr.Binary e -> new Expr.Binary(e.op(), f.apply(e.left()), f.apply(e.right()), e.noSignedWrap());
            case Expr.Compare e -> new Expr.Compare(e.op(), f.apply(e.left()), f.apply(e.right()));
            case Expr.Convert e -> new Expr.Convert(e.op(), e.type(), f.apply(e.value()));
            case Expr.Select e -> new Expr.Select(f.apply(e.condition()), f.apply(e.ifTrue()), f.apply(e.ifFalse()));
            case Expr.Offset e -> new Expr.Offset(f.apply(e.pointer()), f.apply(e.bytes()));
            case Expr.Load e -> new Expr.Load(e.type(), f.apply(e.address()), e.access());
            case Expr.Apply e -> new Expr.Apply(e.function(), map(e.operands(), f));
        };
    }

    /** Applies {@code f} to every node, operands first. */
    public static Expr rewrite(Expr expr, UnaryOperator<Expr> f) {
        return f.apply(mapOperands(expr, operand -> rewrite(operand, f)));
    }

    public static void visit(Expr expr, Consumer<Expr> visitor) {
        visitor.accept(expr);
        for (Expr operand : operands(expr)) {
            visit(operand, visitor);
        }
    }

    public static boolean any(Expr expr, Predicate<Expr> test) {
        if (test.test(expr)) {
            return true;
        }
        for (Expr operand : operands(expr)) {
            if (any(operand, test)) {
                return true;
            }
        }
        return false;
    }

    /** The expressions that a statement itself evaluates, leaving out those of its bodies. */
    public static List<Expr> expressions(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Assign s -> List.of(s.value());
            case Stmt.Store s -> List.of(s.address(), s.value());
            case Stmt.Atomic s -> List.of(s.address(), s.operand());
            case Stmt.CompareExchange s -> List.of(s.address(), s.expected(), s.replacement());
            case Stmt.Allocate s -> List.of(s.bytes());
            case Stmt.If s -> List.of(s.condition());
            case Stmt.Loop s -> withClauses(List.of(), s.source().reductions());
            case Stmt.For s ->
                withClauses(List.of(s.from(), s.to(), s.step()), s.source().reductions());
            case Stmt.Call s ->
                Stream.concat(Stream.of(s.callee()), s.arguments().stream()).toList();
            case Stmt.Return s -> s.value() == null ? List.of() : List.of(s.value());
            case Stmt.Print s -> s.arguments();
            case Stmt.Reduces s -> withClauses(List.of(), List.of(s.reduction()));
            case Stmt.Shuffle s -> List.of(s.value());
            case Stmt.Block _, Stmt.Break _, Stmt.Continue _, Stmt.Trap _, Stmt.Barrier _ -> List.of();
        };
    }

    private static List<Expr> withClauses(List<Expr> own, List<Reduction> reductions) {
        if (reductions.isEmpty()) {
            return own;
        }
        List<Expr> all = new ArrayList<>(own);
        for (Reduction reduction : reductions) {
            if (reduction instanceof Reduction.InMemory r) {
                all.add(r.address());
                all.add(r.count());
            }
        }
        return all;
    }

    /** {@code stmt} with {@code f} applied to each of its {@link #expressions}. */
    public static Stmt mapExpressions(Stmt stmt, UnaryOperator<Expr> f) {
        return switch (stmt) {
            case Stmt.Assign s -> new Stmt.Assign(s.target(), f.apply(s.value()));
            case Stmt.Store s -> new Stmt.Store(f.apply(s.address()), f.apply(s.value()), s.access());
            case Stmt.Atomic s ->
                new Stmt.Atomic(s.previous(), s.op(), f.apply(s.address()), f.apply(s.operand()), s.access());
            case Stmt.CompareExchange s ->
                new Stmt.CompareExchange(
                        s.previous(),
                        f.apply(s.address()),
                        f.apply(s.expected()),
                        f.apply(s.replacement()),
                        s.access());
            case Stmt.Allocate s -> new Stmt.Allocate(s.target(), f.apply(s.bytes()));
            case Stmt.If s -> new Stmt.If(f.apply(s.condition()), s.then(), s.otherwise());
            case Stmt.Loop _, Stmt.Reduces _ -> mapReductions(stmt, r -> mapClause(r, f));
            case Stmt.For s ->
                mapReductions(
                        new Stmt.For(
                                s.index(), f.apply(s.from()), f.apply(s.to()), f.apply(s.step()), s.body(), s.source()),
                        r -> mapClause(r, f));
            case Stmt.Call s -> new Stmt.Call(s.result(), f.apply(s.callee()), map(s.arguments(), f), s.position());
            case Stmt.Return s -> s.value() == null ? s : new Stmt.Return(f.apply(s.value()));
            case Stmt.Print s -> new Stmt.Print(s.format(), map(s.arguments(), f), s.position());
            case Stmt.Shuffle s -> new Stmt.Shuffle(s.target(), f.apply(s.value()), s.distance());
            case Stmt.Block _, Stmt.Break _, Stmt.Continue _, Stmt.Trap _, Stmt.Barrier _ -> stmt;
        };
    }

    private static Reduction mapClause(Reduction reduction, UnaryOperator<Expr> f) {
        return reduction instanceof Reduction.InMemory r
                ? new Reduction.InMemory(r.name(), r.operator(), r.element(), f.apply(r.address()), f.apply(r.count()))
                : reduction;
    }

    /** The reduction clauses on the statement itself. */
    public static List<Reduction> reductions(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Loop s -> s.source().reductions();
            case Stmt.For s -> s.source().reductions();
            case Stmt.Reduces s -> List.of(s.reduction());
            default -> List.of();
        };
    }

    public static Stmt mapReductions(Stmt stmt, UnaryOperator<Reduction> f) {
        return stmt instanceof Stmt.Reduces s
                ? new Stmt.Reduces(f.apply(s.reduction()))
                : mapSource(
                        stmt,
                        source -> source.directive() == null
                                ? source
                                : new LoopSource(
                                        source.position(),
                                        source.directive().withReductions(map(source.reductions(), f))));
    }

    /** A loop with {@code f} applied to its source; any other statement as it is. */
    public static Stmt mapSource(Stmt stmt, UnaryOperator<LoopSource> f) {
        return switch (stmt) {
            case Stmt.Loop s -> new Stmt.Loop(s.label(), s.body(), f.apply(s.source()));
            case Stmt.For s -> new Stmt.For(s.index(), s.from(), s.to(), s.step(), s.body(), f.apply(s.source()));
            default -> stmt;
        };
    }

    /** The variable that the statement itself assigns. */
    public static @Nullable Var target(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Assign s -> s.target();
            case Stmt.Atomic s -> s.previous();
            case Stmt.CompareExchange s -> s.previous();
            case Stmt.Allocate s -> s.target();
            case Stmt.For s -> s.index();
            case Stmt.Call s -> s.result();
            case Stmt.Shuffle s -> s.target();
            default -> null;
        };
    }

    public static Stmt mapTarget(Stmt stmt, UnaryOperator<Var> f) {
        return switch (stmt) {
            case Stmt.Assign s -> new Stmt.Assign(f.apply(s.target()), s.value());
            case Stmt.Atomic s -> new Stmt.Atomic(f.apply(s.previous()), s.op(), s.address(), s.operand(), s.access());
            case Stmt.CompareExchange s ->
                new Stmt.CompareExchange(f.apply(s.previous()), s.address(), s.expected(), s.replacement(), s.access());
            case Stmt.Allocate s -> new Stmt.Allocate(f.apply(s.target()), s.bytes());
            case Stmt.For s -> new Stmt.For(f.apply(s.index()), s.from(), s.to(), s.step(), s.body(), s.source());
            case Stmt.Call s
            when s.result() != null -> new Stmt.Call(f.apply(s.result()), s.callee(), s.arguments(), s.position());
            case Stmt.Shuffle s -> new Stmt.Shuffle(f.apply(s.target()), s.value(), s.distance());
            default -> stmt;
        };
    }

    public static List<List<Stmt>> bodies(Stmt stmt) {
        return switch (stmt) {
            case Stmt.If s -> List.of(s.then(), s.otherwise());
            case Stmt.Block s -> List.of(s.body());
            case Stmt.Loop s -> List.of(s.body());
            case Stmt.For s -> List.of(s.body());
            default -> List.of();
        };
    }

    public static Stmt mapBodies(Stmt stmt, UnaryOperator<List<Stmt>> f) {
        return switch (stmt) {
            case Stmt.If s -> new Stmt.If(s.condition(), f.apply(s.then()), f.apply(s.otherwise()));
            case Stmt.Block s -> new Stmt.Block(s.label(), f.apply(s.body()));
            case Stmt.Loop s -> new Stmt.Loop(s.label(), f.apply(s.body()), s.source());
            case Stmt.For s -> new Stmt.For(s.index(), s.from(), s.to(), s.step(), f.apply(s.body()), s.source());
            default -> stmt;
        };
    }

    /** Visits every statement, in source order, each before its bodies. */
    public static void visit(List<Stmt> body, Consumer<Stmt> visitor) {
        for (Stmt stmt : body) {
            visitor.accept(stmt);
            for (List<Stmt> inner : bodies(stmt)) {
                visit(inner, visitor);
            }
        }
    }

    public static boolean any(List<Stmt> body, Predicate<Stmt> test) {
        for (Stmt stmt : body) {
            if (test.test(stmt)) {
                return true;
            }
            for (List<Stmt> inner : bodies(stmt)) {
                if (any(inner, test)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Visits every node of every expression. */
    public static void visitExpressions(List<Stmt> body, Consumer<Expr> visitor) {
        visit(body, stmt -> expressions(stmt).forEach(expr -> visit(expr, visitor)));
    }

    /** Replaces every statement by what {@code f} makes of it, bodies first. */
    public static List<Stmt> rewrite(List<Stmt> body, java.util.function.Function<Stmt, List<Stmt>> f) {
        List<Stmt> result = new ArrayList<>(body.size());
        for (Stmt stmt : body) {
            result.addAll(f.apply(mapBodies(stmt, inner -> rewrite(inner, f))));
        }
        return Collections.unmodifiableList(result);
    }

    /** Applies {@code f} to every node of every expression, operands first. */
    public static List<Stmt> rewriteExpressions(List<Stmt> body, UnaryOperator<Expr> f) {
        return rewrite(body, stmt -> List.of(mapExpressions(stmt, expr -> rewrite(expr, f))));
    }

    /** Every variable that the statements read or assign, in order of appearance. */
    public static Set<Var> variables(List<Stmt> body) {
        Set<Var> found = new LinkedHashSet<>(assigned(body));
        found.addAll(read(body));
        return found;
    }

    public static Set<Var> assigned(List<Stmt> body) {
        Set<Var> found = new LinkedHashSet<>();
        visit(body, stmt -> {
            Var target = target(stmt);
            if (target != null) {
                found.add(target);
            }
        });
        return found;
    }

    public static Set<Var> read(List<Stmt> body) {
        Set<Var> found = new LinkedHashSet<>();
        visitExpressions(body, expr -> {
            if (expr instanceof Var variable) {
                found.add(variable);
            }
        });
        return found;
    }

    private static <T> List<T> map(List<T> items, UnaryOperator<T> f) {
        List<T> result = new ArrayList<>(items.size());
        for (T item : items) {
            result.add(f.apply(item));
        }
        return Collections.unmodifiableList(result);
    }
}
