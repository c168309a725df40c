package org.accrun.tools.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.runtime.memory.Extent;
import org.accrun.tools.check.Expressions.Value;
import org.jspecify.annotations.Nullable;

/** Turns statements into closures. */
final class Statements {
    /** A statement. It returns the jump that leaves it, or null. */
    interface Action {
        @Nullable
        Stmt run(Frame frame);
    }

    /** The run in order has reached a trap, which the device will report. */
    static final class Trapped extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final InOrder region;
    private final Expressions expressions;
    private final Set<Var> read;
    private Position lastPlace;

    /** {@code read} are the variables whose values something uses. */
    Statements(InOrder region, Set<Var> read) {
        this.region = region;
        this.expressions = new Expressions(region);
        this.read = read;
        this.lastPlace = region.position();
    }

    Action compile(List<Stmt> body) {
        Action[] actions = body.stream().map(this::compile).toArray(Action[]::new);
        return actions.length == 1
                ? actions[0]
                : frame -> {
                    Stmt jump = null;
                    for (int i = 0; i < actions.length && jump == null; i++) {
                        jump = actions[i].run(frame);
                    }
                    return jump;
                };
    }

    private Action compile(Stmt stmt) {
        Position place = place(stmt);
        return switch (stmt) {
            case Stmt.Assign s -> {
                Value value = expressions.compile(s.value(), place);
                int id = s.target().id();
                yield effect(frame -> frame.set(id, value.of(frame), frame));
            }
            case Stmt.Store s -> store(s, place);
            case Stmt.Atomic s -> atomic(s, place);
            case Stmt.CompareExchange s -> compareExchange(s, place);
            case Stmt.Allocate s -> {
                Value bytes = expressions.compile(s.bytes(), place);
                Var target = s.target();
                yield effect(frame -> {
                    long address = region.memory().allocate(target.name(), bytes.of(frame), frame.values[target.id()]);
                    frame.set(target.id(), frame.exact(Type.PTR, address), frame);
                });
            }
            case Stmt.If s -> {
                Value condition = expressions.compile(s.condition(), place);
                Action then = compile(s.then());
                Action otherwise = compile(s.otherwise());
                yield frame -> (condition.of(frame) != 0 ? then : otherwise).run(frame);
            }
            case Stmt.Block s -> {
                Action body = compile(s.body());
                yield frame -> past(s.label(), body.run(frame));
            }
            case Stmt.Loop s -> marked(s, repeated(s));
            case Stmt.For s -> marked(s, counted(s, place));
            case Stmt.Call s -> call(s, place);
            case Stmt.Return s -> {
                Value value = s.value() == null ? _ -> 0 : expressions.compile(s.value(), place);
                yield frame -> {
                    frame.result = value.of(frame);
                    return s;
                };
            }
            case Stmt.Print s -> {
                List<Value> values = s.arguments().stream()
                        .map(e -> expressions.compile(e, place))
                        .toList();
                yield effect(frame -> values.forEach(value -> value.of(frame)));
            }
            case Stmt.Trap _ ->
                _ -> {
                    throw new Trapped();
                };
            case Stmt.Reduces s -> effect(reduces(List.of(s.reduction())));
            case Stmt.Break _, Stmt.Continue _ -> _ -> stmt;
            case Stmt.Barrier _, Stmt.Shuffle _ -> throw new IllegalStateException("only kernels have " + stmt);
        };
    }

    private static Action effect(Consumer<Frame> effect) {
        return frame -> {
            effect.accept(frame);
            return null;
        };
    }

    private Action store(Stmt.Store store, Position place) {
        Type type = store.value().type();
        Value value = store.value() instanceof Expr.Load load
                        && type.isInteger()
                        && load.access().elementBytes() != type.bytes()
                ? expressions.load(load, true, place)
                : expressions.compile(store.value(), place);
        Value address = expressions.compile(store.address(), place);
        AccessSite site = region.site(store.access(), type, true, false, false);
        return frame -> {
            long at = address.of(frame);
            long origin = frame.origin;
            region.memory().store(site, at, origin, value.of(frame), frame);
            return null;
        };
    }

    private Action atomic(Stmt.Atomic atomic, Position place) {
        Type type = atomic.operand().type();
        AtomicOp op = atomic.op();
        Value address = expressions.compile(atomic.address(), place);
        Value operand = expressions.compile(atomic.operand(), place);
        AccessSite site = region.site(atomic.access(), type, op != AtomicOp.READ, true, op == AtomicOp.EXCHANGE);
        boolean orderMatters = op == AtomicOp.EXCHANGE || read.contains(atomic.previous());
        return effect(frame -> {
            long at = address.of(frame);
            long origin = frame.origin;
            long previous = region.memory().load(site, at, frame);
            frame.set(atomic.previous().id(), previous, frame);
            double error = frame.error;
            double size = frame.size;
            long bits = operand.of(frame);
            if (type.isFloat() && op == AtomicOp.ADD) {
                Rounding.binary(BinaryOp.ADD, Rounding.unit(type), 0, error, size, 0, 0, frame);
            }
            if (op != AtomicOp.READ) {
                region.memory().store(site, at, origin, Arithmetic.update(op, type, previous, bits), frame);
            }
            if (orderMatters) {
                region.memory().doubt();
            }
        });
    }

    private Action compareExchange(Stmt.CompareExchange exchange, Position place) {
        Value address = expressions.compile(exchange.address(), place);
        Value expected = expressions.compile(exchange.expected(), place);
        Value replacement = expressions.compile(exchange.replacement(), place);
        AccessSite site = region.site(exchange.access(), exchange.expected().type(), true, true, false);
        return effect(frame -> {
            region.memory().doubt();
            long at = address.of(frame);
            long origin = frame.origin;
            long previous = region.memory().load(site, at, frame);
            if (previous == expected.of(frame)) {
                region.memory().store(site, at, origin, replacement.of(frame), frame);
            }
            frame.set(exchange.previous().id(), frame.exact(exchange.previous().type(), previous), frame);
        });
    }

    private Action repeated(Stmt.Loop loop) {
        Action body = iteration(loop, loop.body());
        return frame -> {
            Stmt jump;
            do {
                jump = body.run(frame);
            } while (jump == null || (jump instanceof Stmt.Continue next && next.label() == loop.label()));
            return past(loop.label(), jump);
        };
    }

    private Action counted(Stmt.For loop, Position place) {
        Value from = expressions.compile(loop.from(), place);
        Value to = expressions.compile(loop.to(), place);
        Value step = expressions.compile(loop.step(), place);
        Action body = iteration(loop, loop.body());
        int id = loop.index().id();
        return effect(frame -> {
            for (long index = from.of(frame), end = to.of(frame), by = step.of(frame); index < end; index += by) {
                frame.values[id] = index;
                body.run(frame);
            }
        });
    }

    private Action iteration(Stmt loop, List<Stmt> statements) {
        Action body = compile(statements);
        return !region.isVouchedFor(loop)
                ? body
                : frame -> {
                    region.memory().iterations().next();
                    return body.run(frame);
                };
    }

    private Action marked(Stmt stmt, Action loop) {
        LoopSource source = Stmts.source(stmt);
        boolean vouched = region.isVouchedFor(stmt);
        Consumer<Frame> reductions = reduces(source.reductions());
        Position position = source.position().inUserCode();
        return source.directive() == null
                ? loop
                : frame -> {
                    LaunchMemory memory = region.memory();
                    int reduced = memory.reduced().size();
                    reductions.accept(frame);
                    if (vouched) {
                        memory.iterations().enter(position);
                    }
                    Stmt jump = loop.run(frame);
                    if (vouched) {
                        memory.iterations().leave();
                    }
                    memory.reduced().subList(reduced, memory.reduced().size()).clear();
                    return jump;
                };
    }

    /** Notes the arrays that clauses reduce, in which iterations may meet. */
    private Consumer<Frame> reduces(List<Reduction> reductions) {
        Consumer<Frame> all = _ -> {};
        for (Reduction reduction : reductions) {
            if (reduction instanceof Reduction.InMemory array) {
                Value address = expressions.compile(array.address(), region.position());
                Value count = expressions.compile(array.count(), region.position());
                all = all.andThen(frame -> {
                    long start = address.of(frame);
                    region.memory()
                            .reduced()
                            .add(new Extent(
                                    start,
                                    start + count.of(frame) * array.element().bytes()));
                });
            }
        }
        return all;
    }

    private Action call(Stmt.Call call, Position place) {
        String name = ((Expr.Symbol) call.callee()).name();
        List<Value> arguments = call.arguments().stream()
                .map(e -> expressions.compile(e, place))
                .toList();
        return effect(frame -> {
            InOrder.Callee callee = region.callee(name);
            Frame inner = new Frame(frame.values.length);
            for (int i = 0; i < arguments.size(); i++) {
                inner.set(callee.parameters().get(i).id(), arguments.get(i).of(frame), frame);
            }
            callee.body().run(inner);
            if (call.result() != null) {
                frame.set(call.result().id(), inner.result, inner);
            }
        });
    }

    private static @Nullable Stmt past(int label, @Nullable Stmt jump) {
        return jump instanceof Stmt.Break exit && exit.label() == label ? null : jump;
    }

    /** Variables have no positions, so a statement's is that of an access in it, or else of the one before. */
    private Position place(Stmt stmt) {
        List<Position> known = new ArrayList<>();
        if (stmt instanceof Stmt.Store store) {
            known.add(store.access().position());
        } else if (Stmts.isLoop(stmt)) {
            known.add(Stmts.source(stmt).position());
        }
        Trees.expressions(stmt)
                .forEach(expr -> Trees.visit(expr, e -> {
                    if (e instanceof Expr.Load load) {
                        known.add(load.access().position());
                    }
                }));
        lastPlace = known.stream()
                .map(Position::inUserCode)
                .filter(p -> p.line() > 0)
                .findFirst()
                .orElse(lastPlace);
        return lastPlace;
    }
}
