package org.accrun.compiler.emit.jvm;

import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_long;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;

/** Binary operators, conversions and comparisons as bytecode. */
final class OperatorCode {
    private static final ClassDesc ARITHMETIC = JvmTypes.describe(Arithmetic.class);

    private final ValueEmitter values;
    private final CodeBuilder code;

    OperatorCode(ValueEmitter values, CodeBuilder code) {
        this.values = values;
        this.code = code;
    }

    void binary(Expr.Binary e) {
        Type type = e.type();
        List<Expr> operands = List.of(e.left(), e.right());
        switch (e.op()) {
            case ADD -> plain(e, "ADD");
            case SUB -> plain(e, "SUB");
            case MUL -> plain(e, "MUL");
            case FDIV -> plain(e, "DIV");
            case AND -> plain(e, "AND");
            case OR -> plain(e, "OR");
            case XOR -> plain(e, "XOR");
            case SHL -> shift(e, "SHL");
            case ASHR -> shift(e, "SHR");
            case LSHR -> shift(e, "USHR");
            case SDIV, SREM -> {
                values.push(e.left());
                values.push(nonZero(e.right()));
                instruction(type, e.op() == BinaryOp.SDIV ? "DIV" : "REM");
            }
            case UDIV, UREM -> {
                pushUnsigned(e.left());
                pushUnsigned(nonZero(e.right()));
                code.invokestatic(
                        JvmTypes.box(type),
                        e.op() == BinaryOp.UDIV ? "divideUnsigned" : "remainderUnsigned",
                        JvmTypes.signature(type, List.of(), operands));
            }
            case SMIN, SMAX -> values.invoke(MathCalls.MATH, e.op() == BinaryOp.SMIN ? "min" : "max", type, operands);
            case UMIN, UMAX ->
                values.push(flipped(new Expr.Binary(
                        e.op() == BinaryOp.UMIN ? BinaryOp.SMIN : BinaryOp.SMAX,
                        flipped(e.left()),
                        flipped(e.right()))));
            case FMIN, FMAX -> values.invoke(MathCalls.LIBM, e.op() == BinaryOp.FMIN ? "fmin" : "fmax", type, operands);
        }
        if (type != Type.BOOL) {
            JvmTypes.wrap(code, type);
        }
    }

    private void plain(Expr.Binary e, String operation) {
        values.push(e.left());
        values.push(e.right());
        instruction(e.type(), operation);
    }

    private void shift(Expr.Binary e, String operation) {
        values.push(e.left());
        if (e.op() == BinaryOp.LSHR) {
            JvmTypes.unsigned(code, e.type());
        }
        values.push(e.right());
        code.conversion(JvmTypes.kind(e.type()), TypeKind.INT);
        instruction(e.type(), operation);
    }

    /** Opcodes are named by the initial of their type and their operation, as in LADD. */
    private void instruction(Type type, String operation) {
        code.with(
                OperatorInstruction.of(Opcode.valueOf(JvmTypes.kind(type).name().charAt(0) + operation)));
    }

    /** A division may be evaluated on a path that does not use it, so it must not throw. */
    private Expr nonZero(Expr divisor) {
        if (divisor instanceof Expr.Const constant && constant.bits() != 0) {
            return divisor;
        }
        Expr held = values.hold(divisor);
        Expr zero = new Expr.Compare(CompareOp.EQ, held, new Expr.Const(held.type(), 0));
        return new Expr.Select(zero, new Expr.Const(held.type(), 1), held);
    }

    /** With the sign bit flipped, the signed order is the unsigned one. */
    private static Expr flipped(Expr value) {
        return new Expr.Binary(
                BinaryOp.XOR,
                value,
                new Expr.Const(value.type(), 1L << (value.type().bits() - 1)));
    }

    private void pushUnsigned(Expr value) {
        values.push(value);
        JvmTypes.unsigned(code, value.type());
    }

    void convert(Expr.Convert e) {
        Type from = e.value().type();
        Type to = e.type();
        TypeKind source = JvmTypes.kind(from);
        TypeKind target = JvmTypes.kind(to);
        values.push(e.value());
        switch (e.op()) {
            case TRUNCATE, FLOAT_TO_SIGNED, FLOAT_RESIZE -> JvmTypes.wrap(code.conversion(source, target), to);
            case SIGN_EXTEND, SIGNED_TO_FLOAT -> (from == Type.BOOL ? code.ineg() : code).conversion(source, target);
            case ZERO_EXTEND, UNSIGNED_TO_FLOAT -> fromUnsigned(from, target);
            case FLOAT_TO_UNSIGNED -> {
                if (to == Type.I64) {
                    code.conversion(source, TypeKind.DOUBLE)
                            .invokestatic(ARITHMETIC, "toUnsigned", MethodTypeDesc.of(CD_long, CD_double));
                } else {
                    JvmTypes.fromBits(code.conversion(source, TypeKind.LONG), to);
                }
            }
            case REINTERPRET -> {
                JvmTypes.toBits(code, from);
                JvmTypes.fromBits(code, to);
            }
        }
    }

    private void fromUnsigned(Type from, TypeKind target) {
        if (from == Type.I64) {
            code.invokestatic(
                    ARITHMETIC,
                    target == TypeKind.FLOAT ? "unsignedToFloat" : "unsignedToDouble",
                    MethodTypeDesc.of(target.upperBound(), CD_long));
        } else if (from == Type.I32) {
            code.i2l().loadConstant(0xffffffffL).land().conversion(TypeKind.LONG, target);
        } else {
            JvmTypes.unsigned(code, from);
            code.conversion(TypeKind.INT, target);
        }
    }

    void jumpUnless(Expr.Compare e, Label target) {
        Type type = e.left().type();
        TypeKind kind = JvmTypes.kind(type);
        String failure =
                switch (e.op()) {
                    case EQ -> "NE";
                    case NE -> "EQ";
                    case SLT, ULT, FLT -> "GE";
                    case SLE, ULE, FLE -> "GT";
                    case SGT, UGT, FGT -> "LE";
                    case SGE, UGE, FGE -> "LT";
                };
        values.push(e.left());
        values.push(e.right());
        switch (e.op()) {
            case ULT, ULE, UGT, UGE ->
                code.invokestatic(
                        JvmTypes.box(type),
                        "compareUnsigned",
                        JvmTypes.signature(Type.I32, List.of(), Trees.operands(e)));
            case FLT, FLE -> instruction(type, "CMPG");
            default -> {
                if (kind == TypeKind.INT) {
                    code.branch(Opcode.valueOf("IF_ICMP" + failure), target);
                    return;
                }
                instruction(type, type.isFloat() ? "CMPL" : "CMP");
            }
        }
        code.branch(Opcode.valueOf("IF" + failure), target);
    }
}
