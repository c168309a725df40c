package org.accrun.compiler.emit.jvm;

import static java.lang.constant.ConstantDescs.CD_long;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** Emits the expressions of one static method, and knows where its variables are. */
public final class ValueEmitter {
    private final CodeBuilder code;
    private final Machine machine;
    private final OperatorCode operators;
    private final Map<Var, Integer> slots = new HashMap<>();
    private final Map<Type, Var> scratch = new EnumMap<>(Type.class);
    private Map<Var, Integer> shared = Map.of();
    private int frameSlot;
    private int temporaries;

    /** The method takes the machine's context, and then {@code parameters}. */
    public ValueEmitter(CodeBuilder code, Machine machine, List<Var> parameters) {
        this.code = code;
        this.machine = machine;
        this.operators = new OperatorCode(this, code);
        List<ClassDesc> context = machine.context();
        for (int i = 0; i < context.size(); i++) {
            name(code.parameterSlot(i), "context" + i, context.get(i));
        }
        for (int i = 0; i < parameters.size(); i++) {
            bind(parameters.get(i), code.parameterSlot(context.size() + i));
        }
    }

    public CodeBuilder code() {
        return code;
    }

    /** Keeps variables at these indices of the {@code long[]} in {@code slot}, where other methods reach them too. */
    void share(Map<Var, Integer> indices, int slot) {
        shared = indices;
        frameSlot = slot;
        name(slot, "frame", CD_long.arrayType());
    }

    void pushFrame() {
        code.aload(frameSlot);
    }

    /** Gives a variable a slot and a value, since the JVM wants one on every path to a read. */
    public void declare(Var variable) {
        if (!slots.containsKey(variable) && !shared.containsKey(variable)) {
            bind(variable, code.allocateLocal(JvmTypes.kind(variable.type())));
            assign(variable, new Expr.Const(variable.type(), 0));
        }
    }

    private void bind(Var variable, int slot) {
        slots.put(variable, slot);
        name(slot, "v" + slot, JvmTypes.descriptor(variable.type()));
    }

    private void name(int slot, String name, ClassDesc type) {
        code.localVariable(slot, name, type, code.newBoundLabel(), code.endLabel());
    }

    /** A variable that no statement of the kernel names, holding {@code value}. */
    public Var temporary(Expr value) {
        Var variable = new Var("", --temporaries, value.type());
        slots.put(variable, code.allocateLocal(JvmTypes.kind(value.type())));
        assign(variable, value);
        return variable;
    }

    /** Evaluates {@code value} once, for use before any other expression is emitted. */
    Expr hold(Expr value) {
        if (value instanceof Var) {
            return value;
        }
        Var known = scratch.get(value.type());
        if (known == null) {
            known = temporary(value);
            scratch.put(value.type(), known);
        } else {
            assign(known, value);
        }
        return known;
    }

    public void assign(Var variable, Expr value) {
        Integer slot = slots.get(variable);
        if (slot != null
                && variable.type() == Type.I32
                && !shared.containsKey(variable)
                && value instanceof Expr.Binary sum
                && sum.op() == BinaryOp.ADD
                && sum.left().equals(variable)
                && sum.right() instanceof Expr.Const step
                && step.bits() == (short) step.bits()) {
            code.iinc(slot, (int) step.bits());
        } else {
            assign(variable, () -> push(value));
        }
    }

    /** Assigns what {@code value} pushes. */
    public void assign(Var variable, Runnable value) {
        Integer index = shared.get(variable);
        if (index == null) {
            value.run();
            code.storeLocal(JvmTypes.kind(variable.type()), slot(variable));
        } else {
            code.aload(frameSlot).loadConstant(index);
            value.run();
            JvmTypes.toBits(code, variable.type());
            code.lastore();
        }
    }

    private int slot(Var variable) {
        return Objects.requireNonNull(slots.get(variable), "the variable was not declared");
    }

    public void push(Expr expr) {
        switch (expr) {
            case Var variable -> variable(variable);
            case Expr.Const constant -> constant(constant.type(), constant.bits());
            case Expr.Binary e -> operators.binary(e);
            case Expr.Convert e -> operators.convert(e);
            case Expr.Compare e -> select(e, new Expr.Const(Type.BOOL, 1), new Expr.Const(Type.BOOL, 0));
            case Expr.Select e -> select(e.condition(), e.ifTrue(), e.ifFalse());
            case Expr.Offset e -> {
                push(e.pointer());
                push(e.bytes());
                code.ladd();
            }
            case Expr.Load e -> machine.load(this, e);
            case Expr.Apply e -> machine.apply(this, e);
            case Expr.Query e -> machine.query(this, e.question());
            case Expr.Symbol e -> throw new IllegalArgumentException("a kernel takes the address of " + e.name());
        }
    }

    private void variable(Var variable) {
        Integer index = shared.get(variable);
        if (index == null) {
            code.loadLocal(JvmTypes.kind(variable.type()), slot(variable));
        } else {
            JvmTypes.fromBits(code.aload(frameSlot).loadConstant(index).laload(), variable.type());
        }
    }

    private void constant(Type type, long bits) {
        if (type.isFloat() && Double.isNaN(Arithmetic.valueOf(type, bits))) {
            // The constant pool would not keep the sign and payload.
            JvmTypes.fromBits(code.loadConstant(bits), type);
            return;
        }
        switch (JvmTypes.kind(type)) {
            case INT -> code.loadConstant((int) bits);
            case FLOAT -> code.loadConstant(Float.intBitsToFloat((int) bits));
            case DOUBLE -> code.loadConstant(Double.longBitsToDouble(bits));
            default -> code.loadConstant(bits);
        }
    }

    private void select(Expr condition, Expr ifTrue, Expr ifFalse) {
        Label otherwise = code.newLabel();
        Label end = code.newLabel();
        jumpUnless(condition, otherwise);
        push(ifTrue);
        code.goto_(end).labelBinding(otherwise);
        push(ifFalse);
        code.labelBinding(end);
    }

    public void jumpUnless(Expr condition, Label target) {
        if (condition instanceof Expr.Compare compare) {
            operators.jumpUnless(compare, target);
        } else {
            push(condition);
            code.ifeq(target);
        }
    }

    /** Emits an if statement. {@code body} emits a list of statements. */
    public void branch(Stmt.If branch, Consumer<List<Stmt>> body) {
        Label otherwise = code.newLabel();
        Label end = code.newLabel();
        jumpUnless(branch.condition(), otherwise);
        body.accept(branch.then());
        if (!branch.otherwise().isEmpty()) {
            code.goto_(end);
        }
        code.labelBinding(otherwise);
        body.accept(branch.otherwise());
        code.labelBinding(end);
    }

    /** Emits a counted loop, with its test at the top. {@code body} emits a list of statements. */
    public void count(Stmt.For loop, Consumer<List<Stmt>> body) {
        Expr to = invariant(loop.to());
        Expr step = invariant(loop.step());
        assign(loop.index(), loop.from());
        Label top = code.newBoundLabel();
        Label end = code.newLabel();
        jumpUnless(new Expr.Compare(CompareOp.SLT, loop.index(), to), end);
        body.accept(loop.body());
        assign(loop.index(), new Expr.Binary(BinaryOp.ADD, loop.index(), step));
        code.goto_(top).labelBinding(end);
    }

    private Expr invariant(Expr bound) {
        return bound instanceof Var || bound instanceof Expr.Const ? bound : temporary(bound);
    }

    /** Calls a static method that takes only these arguments. */
    public void invoke(ClassDesc owner, String name, @Nullable Type result, List<Expr> arguments) {
        arguments.forEach(this::push);
        code.invokestatic(owner, name, JvmTypes.signature(result, List.of(), arguments));
    }

    /** Calls a static method that takes the machine's context before these arguments. */
    public void invokeInContext(ClassDesc owner, String name, @Nullable Type result, List<Expr> arguments) {
        pushContext();
        arguments.forEach(this::push);
        code.invokestatic(owner, name, JvmTypes.signature(result, machine.context(), arguments));
    }

    void pushContext() {
        List<ClassDesc> context = machine.context();
        for (int i = 0; i < context.size(); i++) {
            code.loadLocal(TypeKind.from(context.get(i)), code.parameterSlot(i));
        }
    }
}
