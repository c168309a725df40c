package org.accrun.backend.tornado;

import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.accrun.compiler.emit.jvm.JvmTypes;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Emits the expressions of a {@link KernelMethod}: instructions for {@link TrustedOperations}, and calls for the rest. */
final class OperationCode {
    private static final ClassDesc TORNADO_MATH = Sdk.describe("api.math.TornadoMath");

    private final CodeBuilder code;
    private final Intrinsics intrinsics;
    private final Map<Var, Integer> slots = new HashMap<>();
    private final Set<MethodTypeDesc> signatures = new LinkedHashSet<>();

    OperationCode(CodeBuilder code, Intrinsics intrinsics) {
        this.code = code;
        this.intrinsics = intrinsics;
    }

    /** Those of the native method that the code calls. */
    Set<MethodTypeDesc> signatures() {
        return signatures;
    }

    /** Takes the value on the stack. */
    void store(Var variable) {
        TypeKind kind = JvmTypes.kind(variable.type());
        code.storeLocal(kind, slots.computeIfAbsent(variable, _ -> code.allocateLocal(kind)));
    }

    void call(Intrinsics.Call call) {
        MethodTypeDesc signature = JvmTypes.signature(call.result(), List.of(CD_int), call.arguments());
        signatures.add(signature);
        code.loadConstant(call.number());
        call.arguments().forEach(this::push);
        code.invokestatic(KernelMethod.CLASS, KernelMethod.INTRINSIC, signature);
    }

    void push(Expr expr) {
        if (!TrustedOperations.cover(expr)) {
            call(intrinsics.compute(expr));
            return;
        }
        TypeKind kind = JvmTypes.kind(expr.type());
        switch (expr) {
            case Var variable -> code.loadLocal(kind, Objects.requireNonNull(slots.get(variable)));
            case Expr.Const constant -> constant(kind, constant.bits());
            case Expr.Binary e -> binary(e);
            case Expr.Convert e -> {
                push(e.value());
                code.conversion(JvmTypes.kind(e.value().type()), kind);
            }
            case Expr.Apply e -> apply(e);
            default -> truthOf((Expr.Compare) expr);
        }
    }

    private void constant(TypeKind kind, long bits) {
        switch (kind) {
            case INT -> code.loadConstant((int) bits);
            case FLOAT -> code.loadConstant(Float.intBitsToFloat((int) bits));
            case DOUBLE -> code.loadConstant(Double.longBitsToDouble(bits));
            default -> code.loadConstant(bits);
        }
    }

    private void binary(Expr.Binary e) {
        push(e.left());
        push(e.right());
        switch (e.op()) {
            case SMIN, FMIN -> math("min", e);
            case SMAX, FMAX -> math("max", e);
            case FDIV -> instruction(e.type(), "DIV");
            case SHL -> shift(e.type(), "SHL");
            case ASHR -> shift(e.type(), "SHR");
            default -> instruction(e.type(), e.op().name());
        }
    }

    private void shift(Type type, String operation) {
        code.conversion(JvmTypes.kind(type), TypeKind.INT);
        instruction(type, operation);
    }

    private void apply(Expr.Apply e) {
        e.operands().forEach(this::push);
        switch (e.function()) {
            case FNEG -> instruction(e.type(), "NEG");
            case FABS -> math("abs", e);
            default -> math(e.function().name().toLowerCase(Locale.ROOT), e);
        }
    }

    /** TornadoVM turns these into the device's own functions, and {@code min} of floats into {@code fmin}. */
    private void math(String name, Expr expr) {
        code.invokestatic(TORNADO_MATH, name, JvmTypes.signature(expr.type(), List.of(), Trees.operands(expr)));
    }

    /** Opcodes are named by the initial of their type and their operation, as in LADD. */
    private void instruction(Type type, String operation) {
        code.with(
                OperatorInstruction.of(Opcode.valueOf(JvmTypes.kind(type).name().charAt(0) + operation)));
    }

    private void truthOf(Expr.Compare comparison) {
        Label otherwise = code.newLabel();
        Label end = code.newLabel();
        jumpUnless(comparison, otherwise);
        code.iconst_1().goto_(end).labelBinding(otherwise).iconst_0().labelBinding(end);
    }

    void jumpUnless(Expr condition, Label target) {
        if (!(condition instanceof Expr.Compare e) || !TrustedOperations.cover(e)) {
            push(condition);
            code.ifeq(target);
            return;
        }
        push(e.left());
        push(e.right());
        String failure =
                switch (e.op()) {
                    case EQ -> "NE";
                    case NE -> "EQ";
                    case SLT, FLT -> "GE";
                    case SLE -> "GT";
                    case SGT, FGT -> "LE";
                    default -> "LT";
                };
        Type type = e.left().type();
        if (JvmTypes.kind(type) == TypeKind.INT) {
            code.branch(Opcode.valueOf("IF_ICMP" + failure), target);
        } else {
            // A NaN must come out on the side that fails.
            instruction(type, !type.isFloat() ? "CMP" : failure.equals("GE") ? "CMPG" : "CMPL");
            code.branch(Opcode.valueOf("IF" + failure), target);
        }
    }
}
