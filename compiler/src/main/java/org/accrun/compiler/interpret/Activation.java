package org.accrun.compiler.interpret;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** One run of a function, a region or a kernel's thread: its variables, and the storage that it has allocated. */
final class Activation {
    /** Variables are kept xor this, so that one never assigned holds garbage. */
    private static final long GARBAGE = 0x5a5a5a5a5a5a5a5aL;

    private final Interpreter interpreter;
    private final Memory memory;
    private final SimulatedGroup.Member thread;
    private final IdentityHashMap<Stmt.Allocate, Long> allocations = new IdentityHashMap<>(2);
    private long[] variables = new long[16];
    private long result;

    Activation(Interpreter interpreter, SimulatedGroup.Member thread, List<Var> parameters, long[] arguments) {
        if (arguments.length != parameters.size()) {
            throw new IllegalArgumentException(
                    arguments.length + " arguments for " + parameters.size() + " parameters");
        }
        this.interpreter = interpreter;
        this.memory = interpreter.memory();
        this.thread = thread;
        for (int i = 0; i < arguments.length; i++) {
            set(parameters.get(i), arguments[i]);
        }
    }

    long run(List<Stmt> body) {
        execute(body);
        allocations.values().forEach(memory::free);
        return result;
    }

    void set(Var variable, long bits) {
        if (variable.id() >= variables.length) {
            variables = Arrays.copyOf(variables, 2 * variable.id());
        }
        variables[variable.id()] = bits ^ GARBAGE;
    }

    /** Returns the jump that left the statements, or null if they ran to their end. */
    private @Nullable Stmt execute(List<Stmt> body) {
        for (Stmt stmt : body) {
            Stmt jump =
                    switch (stmt) {
                        case Stmt.If s -> execute(value(s.condition()) != 0 ? s.then() : s.otherwise());
                        case Stmt.Block s -> unlessBreak(s.label(), execute(s.body()));
                        case Stmt.Loop s -> repeat(s);
                        case Stmt.Break _, Stmt.Continue _ -> stmt;
                        case Stmt.Return s -> {
                            result = s.value() == null ? 0 : value(s.value());
                            yield s;
                        }
                        default -> {
                            perform(stmt);
                            yield null;
                        }
                    };
            if (jump != null) {
                return jump;
            }
        }
        return null;
    }

    private static @Nullable Stmt unlessBreak(int label, @Nullable Stmt jump) {
        return jump instanceof Stmt.Break exit && exit.label() == label ? null : jump;
    }

    private @Nullable Stmt repeat(Stmt.Loop loop) {
        Stmt jump;
        do {
            jump = execute(loop.body());
        } while (jump == null || (jump instanceof Stmt.Continue next && next.label() == loop.label()));
        return unlessBreak(loop.label(), jump);
    }

    private void perform(Stmt stmt) {
        switch (stmt) {
            case Stmt.Assign s -> set(s.target(), value(s.value()));
            case Stmt.Store s -> store(value(s.address()), s.value().type(), value(s.value()), s.access());
            case Stmt.Atomic s -> atomic(s);
            case Stmt.CompareExchange s -> compareExchange(s);
            case Stmt.Allocate s -> allocate(s);
            case Stmt.For s -> count(s);
            case Stmt.Call s -> call(s);
            case Stmt.Print s -> interpreter.surroundings().print(s, values(s.arguments()));
            case Stmt.Trap s -> throw Failure.program(s.position(), s.message());
            case Stmt.Barrier s -> thread.meet(s, 0);
            case Stmt.Shuffle s -> set(s.target(), thread.meet(s, value(s.value())));
            case Stmt.Reduces _ -> {}
            case Stmt.If _, Stmt.Block _, Stmt.Loop _, Stmt.Break _, Stmt.Continue _, Stmt.Return _ ->
                throw new AssertionError(stmt);
        }
    }

    private void count(Stmt.For loop) {
        long to = value(loop.to());
        long step = value(loop.step());
        for (long index = value(loop.from()); index < to; index += step) {
            if (step <= 0) {
                throw new IllegalStateException("the step of a counted loop is " + step);
            }
            set(loop.index(), index);
            execute(loop.body());
        }
        set(loop.index(), GARBAGE);
    }

    private void atomic(Stmt.Atomic atomic) {
        Type type = atomic.operand().type();
        long address = value(atomic.address());
        long operand = value(atomic.operand());
        long previous = load(address, type, atomic.access());
        if (atomic.op() != AtomicOp.READ) {
            store(address, type, Arithmetic.update(atomic.op(), type, previous, operand), atomic.access());
        }
        set(atomic.previous(), previous);
    }

    private void compareExchange(Stmt.CompareExchange exchange) {
        Type type = exchange.expected().type();
        long address = value(exchange.address());
        long previous = load(address, type, exchange.access());
        if (previous == value(exchange.expected())) {
            store(address, type, value(exchange.replacement()), exchange.access());
        }
        set(exchange.previous(), previous);
    }

    private void allocate(Stmt.Allocate allocation) {
        long address = memory.allocate(value(allocation.bytes()));
        Long earlier = allocations.put(allocation, address);
        if (earlier != null) {
            memory.free(earlier);
        }
        set(allocation.target(), address);
    }

    private void call(Stmt.Call call) {
        Function callee = interpreter.function(
                call.callee() instanceof Expr.Symbol symbol
                        ? symbol.name()
                        : interpreter.surroundings().functionAt(value(call.callee())));
        long returned =
                new Activation(interpreter, thread, callee.parameters(), values(call.arguments())).run(callee.body());
        if (call.result() != null) {
            set(call.result(), returned);
        }
    }

    private long[] values(List<Expr> expressions) {
        return expressions.stream().mapToLong(this::value).toArray();
    }

    private long value(Expr expr) {
        return switch (expr) {
            case Var v -> v.type().wrap((v.id() < variables.length ? variables[v.id()] : 0) ^ GARBAGE);
            case Expr.Const e -> e.bits();
            case Expr.Binary e -> Arithmetic.binary(e.op(), e.type(), value(e.left()), value(e.right()));
            case Expr.Offset e -> value(e.pointer()) + value(e.bytes());
            case Expr.Load e -> load(value(e.address()), e.type(), e.access());
            case Expr.Compare e ->
                Arithmetic.compare(e.op(), e.left().type(), value(e.left()), value(e.right())) ? 1 : 0;
            case Expr.Convert e -> Arithmetic.convert(e.op(), e.value().type(), e.type(), value(e.value()));
            case Expr.Select e -> {
                long ifTrue = value(e.ifTrue());
                long ifFalse = value(e.ifFalse());
                yield value(e.condition()) != 0 ? ifTrue : ifFalse;
            }
            case Expr.Apply e -> {
                long[] operands = Arrays.copyOf(values(e.operands()), 3);
                yield Arithmetic.apply(e.function(), e.type(), operands[0], operands[1], operands[2]);
            }
            case Expr.Symbol e -> interpreter.surroundings().addressOf(e.name());
            case Expr.Query e ->
                switch (e.question()) {
                    case THREAD_INDEX -> thread.threadIndex();
                    case GROUP_INDEX -> thread.groupIndex();
                    case GROUP_COUNT -> thread.groupCount();
                    case DEVICE_TYPE -> interpreter.surroundings().deviceType();
                };
        };
    }

    private long load(long address, Type type, Access access) {
        if (type == Type.F80) {
            return Arithmetic.bitsOf(type, Extended.toDouble(memory.load(address, 8, access), (int)
                    memory.load(address + 8, 2, access)));
        }
        return type.wrap(memory.load(address, type.bytes(), access));
    }

    private void store(long address, Type type, long bits, Access access) {
        if (type == Type.F80) {
            memory.store(address, 8, Extended.significand(Arithmetic.valueOf(type, bits)), access);
            memory.store(address + 8, 2, Extended.head(Arithmetic.valueOf(type, bits)), access);
        } else {
            memory.store(address, type.bytes(), bits, access);
        }
    }
}
