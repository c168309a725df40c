package org.accrun.language.bytecode;

import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_Long;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import java.util.List;
import org.accrun.language.bytecode.Operation.Arithmetic;
import org.accrun.language.bytecode.Operation.Comparison;
import org.accrun.language.bytecode.Operation.Conversion;
import org.accrun.language.bytecode.Routine.Step;
import org.accrun.language.bytecode.ValueType.Wide;

/** Puts the results of pure steps on the JVM's operand stack. */
final class Expressions {
    /** It has the conversions between reals and unsigned integers. */
    private static final ClassDesc UNSIGNED = ClassDesc.of(org.accrun.compiler.interpret.Arithmetic.class.getName());

    private static final ClassDesc HALVES = ClassDesc.of(Halves.class.getName());
    private static final List<ClassDesc> TWO_WIDE = Collections.nCopies(4, CD_long);

    final Operands values;
    private final CodeBuilder code;
    private final Unit unit;

    Expressions(CodeBuilder code, Unit unit, Callees callees) {
        this.code = code;
        this.unit = unit;
        values = new Operands(code, unit, callees, this::compute);
    }

    void compute(Step step) {
        switch (step.operation()) {
            case Operation.Address address -> address(address, step);
            case Arithmetic arithmetic when step.type() instanceof Wide wide -> onHalves(arithmetic, wide, step);
            case Arithmetic arithmetic -> arithmetic(arithmetic, step);
            case Conversion conversion -> convert(conversion, step.operand(0), step.type());
            case Comparison comparison -> {
                Label otherwise = code.newLabel();
                Label end = code.newLabel();
                code.branch(test(comparison, step), otherwise).iconst_0().goto_(end);
                code.labelBinding(otherwise).iconst_1().labelBinding(end);
            }
            case Operation.Pick pick -> {
                for (int part : pick.parts()) {
                    values.pushAmong(step.operands(), part);
                }
            }
            case Operation.Unsupported unsupported -> throw new Declined(unsupported.what());
            default -> select(step);
        }
    }

    private void select(Step step) {
        Label chosen = code.newLabel();
        Label end = code.newLabel();
        jumpIf(step.operand(0), chosen);
        values.push(step.operand(2));
        code.goto_(end).labelBinding(chosen);
        values.push(step.operand(1));
        code.labelBinding(end);
    }

    void jumpIf(Operand condition, Label target) {
        if (unit.folded(condition) instanceof Step step && step.operation() instanceof Comparison comparison) {
            code.branch(test(comparison, step), target);
        } else {
            values.pushExtended(condition, false, TypeKind.INT);
            code.ifne(target);
        }
    }

    /** Gives the jump that is taken when the comparison holds. */
    private Opcode test(Comparison holds, Step step) {
        Opcode jump = holds.less() == holds.greater()
                ? (holds.less() ? Opcode.IFNE : Opcode.IFEQ)
                : holds.less()
                        ? (holds.equal() ? Opcode.IFLE : Opcode.IFLT)
                        : (holds.equal() ? Opcode.IFGE : Opcode.IFGT);
        // Extending the sign keeps the unsigned order too.
        String method = holds.unsigned() ? "compareUnsigned" : "compare";
        if (step.operand(0).type() instanceof Wide) {
            pushHalves(step, true);
            code.invokestatic(HALVES, method, MethodTypeDesc.of(CD_int, TWO_WIDE));
            return jump;
        }
        Scalar type = Scalar.of(step.operand(0).type());
        if (type.isReal()) {
            return testReals(holds, step, type, jump);
        }
        values.pushExtended(step.operand(0), true, type.kind());
        values.pushExtended(step.operand(1), true, type.kind());
        if (holds.unsigned()) {
            ClassDesc operand = type.kind().upperBound();
            code.invokestatic(
                    type.bits == 64 ? CD_Long : CD_Integer, method, MethodTypeDesc.of(CD_int, operand, operand));
        } else if (type.bits == 64) {
            code.lcmp();
        } else {
            return Opcode.valueOf("IF_ICMP".concat(jump.name().substring(2)));
        }
        return jump;
    }

    /** The JVM's comparison takes a NaN for less or for greater, which is enough unless those agree. */
    private Opcode testReals(Comparison holds, Step step, Scalar type, Opcode jump) {
        boolean simple =
                holds.less() != holds.greater() || (holds.less() != holds.equal() && holds.less() == holds.unordered());
        for (Operand operand : step.operands()) {
            values.push(operand);
            Scalar.convert(code, type.kind(), simple ? type.kind() : TypeKind.DOUBLE);
        }
        if (!simple) {
            code.invokestatic(Support.CLASS, "outcome", MethodTypeDesc.of(CD_int, CD_double, CD_double));
            code.loadConstant((holds.less() ? Support.APART : 0)
                            | (holds.equal() ? Support.EQUAL : 0)
                            | (holds.unordered() ? Support.UNORDERED : 0))
                    .iand();
            return Opcode.IFNE;
        }
        boolean nanIsGreater = holds.unordered() == holds.greater();
        Opcode ofFloats = nanIsGreater ? Opcode.FCMPG : Opcode.FCMPL;
        Opcode ofDoubles = nanIsGreater ? Opcode.DCMPG : Opcode.DCMPL;
        code.with(OperatorInstruction.of(type == Scalar.F32 ? ofFloats : ofDoubles));
        return jump;
    }

    private void address(Operation.Address address, Step step) {
        values.push(step.operand(0));
        for (int i = 0; i < address.strides().size(); i++) {
            values.pushExtended(step.operand(i + 1), true, TypeKind.LONG);
            code.loadConstant(address.strides().get(i)).lmul().ladd();
        }
        if (address.offset() != 0) {
            code.loadConstant(address.offset()).ladd();
        }
    }

    private void arithmetic(Arithmetic operation, Step step) {
        Scalar type = Scalar.of(step.type());
        if (operation == Arithmetic.UNSIGNED_DIVIDE || operation == Arithmetic.UNSIGNED_REMAINDER) {
            values.pushExtended(step.operand(0), false, TypeKind.LONG);
            values.pushExtended(step.operand(1), false, TypeKind.LONG);
            code.invokestatic(
                    Support.CLASS,
                    operation == Arithmetic.UNSIGNED_DIVIDE ? "udiv" : "urem",
                    MethodTypeDesc.of(CD_long, CD_long, CD_long));
            type.fromBits(code);
            return;
        }
        Opcode opcode =
                switch (operation) {
                    case ADD -> Opcode.IADD;
                    case SUBTRACT -> Opcode.ISUB;
                    case MULTIPLY -> Opcode.IMUL;
                    case DIVIDE, UNSIGNED_DIVIDE -> Opcode.IDIV;
                    case REMAINDER, UNSIGNED_REMAINDER -> Opcode.IREM;
                    case SHIFT_LEFT -> Opcode.ISHL;
                    case SHIFT_RIGHT -> Opcode.ISHR;
                    case UNSIGNED_SHIFT_RIGHT -> Opcode.IUSHR;
                    case AND -> Opcode.IAND;
                    case OR -> Opcode.IOR;
                    case XOR -> Opcode.IXOR;
                    case NEGATE -> Opcode.INEG;
                };
        for (Operand operand : step.operands()) {
            values.push(operand);
            if (opcode == Opcode.IUSHR) {
                type.dropSign(code);
            }
        }
        if (opcode == Opcode.ISHL || opcode == Opcode.IUSHR || opcode == Opcode.ISHR) {
            Scalar.convert(code, type.kind(), TypeKind.INT);
        }
        type.operate(code, opcode);
        type.wrap(code);
    }

    /** Each half has a method of its own, so that HotSpot drops the one that nothing uses. */
    private void onHalves(Arithmetic operation, Wide type, Step step) {
        String name =
                switch (operation) {
                    case ADD -> "add";
                    case SUBTRACT, NEGATE -> "subtract";
                    case MULTIPLY -> "multiply";
                    case DIVIDE -> "divide";
                    case REMAINDER -> "remainder";
                    case UNSIGNED_DIVIDE -> "divideUnsigned";
                    case UNSIGNED_REMAINDER -> "remainderUnsigned";
                    case SHIFT_LEFT -> "shiftLeft";
                    case SHIFT_RIGHT -> "shiftRight";
                    case UNSIGNED_SHIFT_RIGHT -> "shiftRightUnsigned";
                    case AND -> "and";
                    case OR -> "or";
                    case XOR -> "xor";
                };
        for (int half = 0; half < 2; half++) {
            if (half * Long.SIZE >= type.bits()) {
                code.lconst_0();
                continue;
            }
            pushHalves(
                    step,
                    operation == Arithmetic.DIVIDE
                            || operation == Arithmetic.REMAINDER
                            || operation == Arithmetic.SHIFT_RIGHT);
            code.invokestatic(HALVES, name.concat(half == 0 ? "Low" : "High"), MethodTypeDesc.of(CD_long, TWO_WIDE));
            values.mask(type.bits() - half * Long.SIZE);
        }
    }

    private void pushHalves(Step step, boolean signed) {
        for (Operand operand : step.operands()) {
            values.pushExtended(operand, signed, TypeKind.LONG);
            values.pushHigh(operand, signed);
        }
    }

    private void convert(Conversion conversion, Operand value, ValueType result) {
        boolean signed = conversion == Conversion.SIGNED;
        boolean fromReal = value.type() instanceof Scalar scalar && scalar.isReal();
        if (result instanceof Wide wide && !fromReal) {
            values.pushExtended(value, signed, TypeKind.LONG);
            values.mask(wide.bits());
            values.pushHigh(value, signed);
            values.mask(wide.bits() - Long.SIZE);
            return;
        }
        Scalar to = Scalar.of(result);
        if (conversion == Conversion.BITS) {
            values.push(value);
            Scalar.reinterpret(code, Scalar.of(value.type()), to);
        } else if (fromReal) {
            values.push(value);
            TypeKind from = Scalar.of(value.type()).kind();
            Scalar.convert(code, from, signed ? to.kind() : TypeKind.DOUBLE);
            if (signed) {
                to.wrap(code);
            } else {
                to.fromBits(code.invokestatic(UNSIGNED, "toUnsigned", MethodTypeDesc.of(CD_long, CD_double)));
            }
        } else {
            convertInteger(value, signed, to);
        }
    }

    private void convertInteger(Operand value, boolean signed, Scalar to) {
        int bits = value.type() instanceof Wide wide ? wide.bits() : Scalar.of(value.type()).bits;
        if (to.isReal() && bits > Long.SIZE) {
            throw new Declined("a conversion of " + bits + " bits");
        }
        boolean needsLong =
                value.type() instanceof Wide || bits == Long.SIZE || (to.isReal() ? !signed : to.bits == Long.SIZE);
        TypeKind through = needsLong ? TypeKind.LONG : TypeKind.INT;
        values.pushExtended(value, signed, through);
        if (to.isReal() && !signed && bits == Long.SIZE) {
            code.invokestatic(UNSIGNED, "unsignedTo".concat(to.accessor), MethodTypeDesc.of(to.descriptor(), CD_long));
        } else {
            Scalar.convert(code, through, to.kind());
            to.wrap(code);
        }
    }
}
