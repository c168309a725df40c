package org.accrun.multicore;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import org.accrun.compiler.emit.jvm.JvmTypes;
import org.accrun.compiler.emit.jvm.Machine;
import org.accrun.compiler.emit.jvm.ValueEmitter;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Emits the vector form of a loop, as a class with one method. That takes the context, the first index, a count that is a
 * multiple of the lanes, and the plan's inputs. It leaves its reductions in the context.
 */
final class VectorLoop {
    static final String METHOD = "run";

    private final VectorPlan plan;
    private final Machine machine;
    private final Strides strides;
    private final CodeBuilder code;
    private final ValueEmitter scalars;
    private final VectorCalls vectors;
    private final Map<Var, Integer> slots = new HashMap<>();
    /** Pushes the lanes that run the current statement, or is null when all do. */
    private @Nullable Runnable mask;

    private VectorLoop(VectorPlan plan, Machine machine, ValueEmitter scalars) {
        this.machine = machine;
        this.plan = plan;
        this.strides = plan.strides();
        this.code = scalars.code();
        this.scalars = scalars;
        this.vectors = new VectorCalls(code, plan.lanes(), Type.integer(plan.elementBytes()));
    }

    static byte[] emit(VectorPlan plan, Machine machine, String className) {
        // No variable of a kernel has a negative number, and temporaries count down from -1.
        Var first = new Var("", Integer.MIN_VALUE, plan.loop().index().type());
        Var count = new Var("", Integer.MIN_VALUE + 1, Type.I32);
        List<Var> parameters = new ArrayList<>(List.of(first, count));
        parameters.addAll(plan.inputs());
        return ClassFile.of()
                .build(
                        ClassDesc.of(className),
                        builder -> builder.withMethodBody(
                                METHOD,
                                JvmTypes.signature(null, machine.context(), parameters),
                                ClassFile.ACC_STATIC,
                                code -> new VectorLoop(plan, machine, new ValueEmitter(code, machine, parameters))
                                        .method(first, count)));
    }

    private void method(Var first, Var count) {
        Stmt.For loop = plan.loop();
        Trees.assigned(List.of(loop)).forEach(this::declare);
        Expr zero = new Expr.Const(Type.I32, 0);
        Var done = scalars.temporary(zero);
        Expr offset = first.type() == Type.I32 ? done : new Expr.Convert(ConvertOp.SIGN_EXTEND, Type.I64, done);
        scalars.count(
                new Stmt.For(
                        done, zero, count, new Expr.Const(Type.I32, plan.lanes()), loop.body(), LoopSource.INTERNAL),
                body -> {
                    scalars.assign(loop.index(), new Expr.Binary(BinaryOp.ADD, first, offset));
                    emit(body);
                });
        int result = CpuMachine.RESULTS;
        for (Map.Entry<Var, BinaryOp> reduction : plan.reductions().entrySet()) {
            combine(reduction.getKey(), reduction.getValue(), result++);
        }
        code.return_();
    }

    private void declare(Var variable) {
        Type type = variable.type();
        BinaryOp reduction = plan.reductions().get(variable);
        if (strides.of(variable).isPresent()) {
            scalars.declare(variable);
            return;
        }
        if (reduction == null) {
            vectors.zero(type);
        } else {
            vectors.broadcast(
                    type,
                    () -> scalars.push(
                            switch (reduction) {
                                case ADD, XOR ->
                                    new Expr.Const(type, type.isFloat() ? Arithmetic.bitsOf(type, -0.0) : 0);
                                case MUL -> new Expr.Const(type, type.isFloat() ? Arithmetic.bitsOf(type, 1) : 1);
                                default -> variable;
                            }));
        }
        int slot = code.allocateLocal(TypeKind.REFERENCE);
        slots.put(variable, slot);
        code.astore(slot);
    }

    /** Lane by lane, since the API's own reduction picks its order by how far the code has been compiled. */
    private void combine(Var variable, BinaryOp op, int result) {
        forEachLane(variable, (part, _) -> scalars.assign(variable, new Expr.Binary(op, variable, part)));
        code.aload(0).loadConstant(result);
        scalars.push(variable);
        JvmTypes.toBits(code, variable.type());
        code.lastore();
    }

    private void emit(List<Stmt> body) {
        for (Stmt stmt : body) {
            switch (stmt) {
                case Stmt.Assign s -> assign(s);
                case Stmt.Store s
                when !strides.hasStep(s.address(), s.value().type().bytes()) -> scatter(s);
                case Stmt.Store s -> store(s);
                case Stmt.If s when strides.isInvariant(s.condition()) -> scalars.branch(s, this::emit);
                case Stmt.If s -> {
                    Runnable condition = held(pusher(s.condition()));
                    underMask(condition, s.then());
                    underMask(
                            () -> {
                                condition.run();
                                vectors.not();
                            },
                            s.otherwise());
                }
                case Stmt.For s -> scalars.count(s, this::emit);
                default -> throw new IllegalArgumentException("the plan admitted " + stmt);
            }
        }
    }

    /** A masked store is many times slower than a plain one on some processors, and most masks are full or empty. */
    private void store(Stmt.Store store) {
        Type type = store.value().type();
        Runnable address = () -> scalars.push(store.address());
        Runnable value = held(pusher(store.value()));
        Label partial = code.newLabel();
        Label end = code.newLabel();
        if (mask != null) {
            vectors.jumpUnlessAll(mask, partial);
        }
        vectors.store(type, value, address, null);
        if (mask != null) {
            code.goto_(end).labelBinding(partial);
            vectors.jumpUnlessAny(mask, end);
            vectors.store(type, value, address, mask);
            code.labelBinding(end);
        }
    }

    private void scatter(Stmt.Store store) {
        forEachLane(
                store.value(),
                (part, lane) ->
                        machine.store(scalars, new Stmt.Store(inLane(store.address(), lane), part, store.access())));
    }

    private void gather(Expr.Load load) {
        vectors.zero(load.type());
        for (int lane = 0; lane < plan.lanes(); lane++) {
            Expr element = new Expr.Load(load.type(), inLane(load.address(), lane), load.access());
            vectors.withLane(load.type(), lane, () -> scalars.push(element));
        }
    }

    private Expr inLane(Expr address, int lane) {
        return new Expr.Offset(
                address,
                new Expr.Const(
                        Type.I64, lane * strides.of(address).orElseThrow().step()));
    }

    /** Calls {@code action} with a scalar that holds each lane in turn. */
    private void forEachLane(Expr value, ObjIntConsumer<Var> action) {
        Runnable vector = held(pusher(value));
        Var part = scalars.temporary(new Expr.Const(value.type(), 0));
        for (int i = 0; i < plan.lanes(); i++) {
            int lane = i;
            scalars.assign(part, () -> vectors.lane(value.type(), vector, lane));
            action.accept(part, lane);
        }
    }

    private void assign(Stmt.Assign assign) {
        Integer slot = slots.get(assign.target());
        if (slot == null) {
            scalars.assign(assign.target(), assign.value());
            return;
        }
        if (mask == null) {
            push(assign.value());
        } else {
            vectors.select(assign.target().type(), mask, pusher(assign.value()), pusher(assign.target()));
        }
        code.astore(slot);
    }

    private void underMask(Runnable condition, List<Stmt> body) {
        if (body.isEmpty()) {
            return;
        }
        Runnable outer = mask;
        Runnable inner =
                held(outer == null ? condition : () -> vectors.binary(BinaryOp.AND, Type.BOOL, outer, condition));
        Label end = code.newLabel();
        // A scalar load has no mask, and its address may be valid only if some lane gets here.
        if (Trees.any(body, stmt -> Trees.expressions(stmt).stream().anyMatch(this::loadsScalar))) {
            vectors.jumpUnlessAny(inner, end);
        }
        mask = inner;
        emit(body);
        mask = outer;
        code.labelBinding(end);
    }

    private boolean loadsScalar(Expr expr) {
        return Trees.any(expr, node -> node instanceof Expr.Load && strides.isInvariant(node));
    }

    /** Evaluates a vector now, and returns what pushes it again. */
    private Runnable held(Runnable value) {
        value.run();
        int slot = code.allocateLocal(TypeKind.REFERENCE);
        code.astore(slot);
        return () -> code.aload(slot);
    }

    private Runnable pusher(Expr expr) {
        return () -> push(expr);
    }

    private void push(Expr expr) {
        Optional<Strides.Stride> stride = strides.of(expr);
        if (stride.isPresent()) {
            spread(expr, stride.get().step());
            return;
        }
        Type type = expr.type();
        switch (expr) {
            case Var variable -> code.aload(Objects.requireNonNull(slots.get(variable)));
            case Expr.Load e when !strides.hasStep(e.address(), type.bytes()) -> gather(e);
            case Expr.Load e -> vectors.load(type, () -> scalars.push(e.address()), mask);
            case Expr.Binary e when e.op() == BinaryOp.FMIN || e.op() == BinaryOp.FMAX -> extreme(e);
            case Expr.Binary e -> vectors.binary(e.op(), type, pusher(e.left()), pusher(e.right()));
            case Expr.Compare e -> vectors.compare(e.op(), e.left().type(), pusher(e.left()), pusher(e.right()));
            case Expr.Select e -> vectors.select(type, pusher(e.condition()), pusher(e.ifTrue()), pusher(e.ifFalse()));
            case Expr.Convert e
            when e.value().type() == Type.BOOL ->
                vectors.select(type, pusher(e.value()), pusher(new Expr.Const(type, 1)), () -> vectors.zero(type));
            case Expr.Convert e -> {
                push(e.value());
                vectors.convert(e);
            }
            case Expr.Apply e ->
                vectors.apply(
                        e.function(),
                        type,
                        e.operands().stream().map(this::pusher).toList());
            default -> throw new IllegalArgumentException("the plan admitted " + expr);
        }
    }

    /** Pushes every lane of a value whose first lane is computed as a scalar. */
    private void spread(Expr expr, long step) {
        Type type = expr.type();
        Runnable first = () -> vectors.broadcast(type, () -> scalars.push(expr));
        if (step == 0) {
            first.run();
        } else {
            vectors.binary(
                    BinaryOp.ADD,
                    type,
                    first,
                    () -> vectors.binary(
                            BinaryOp.MUL, type, () -> vectors.laneNumbers(type), pusher(new Expr.Const(type, step))));
        }
    }

    /** The API's own minimum and maximum prefer a NaN, where C's avoid it. */
    private void extreme(Expr.Binary e) {
        Type type = e.type();
        Runnable a = held(pusher(e.left()));
        Runnable b = held(pusher(e.right()));
        Runnable better = () -> vectors.compare(e.op() == BinaryOp.FMIN ? CompareOp.FLT : CompareOp.FGT, type, b, a);
        vectors.select(
                type,
                () -> vectors.binary(BinaryOp.OR, Type.BOOL, better, () -> vectors.compare(CompareOp.NE, type, a, a)),
                b,
                a);
    }
}
