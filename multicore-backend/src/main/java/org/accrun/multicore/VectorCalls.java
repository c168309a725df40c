package org.accrun.multicore;

import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.accrun.compiler.emit.jvm.JvmTypes;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Type;
import org.jspecify.annotations.Nullable;

/** Calls of the Vector API, on vectors that all have the same number of lanes. A BOOL is a mask. */
final class VectorCalls {
    static final String PACKAGE = "jdk.incubator.vector.";

    private static final ClassDesc VECTOR = api("Vector");
    private static final ClassDesc MASK = api("VectorMask");
    private static final ClassDesc SPECIES = api("VectorSpecies");
    private static final ClassDesc SEGMENT = JvmTypes.describe(MemorySegment.class);
    private static final ClassDesc ORDER = JvmTypes.describe(ByteOrder.class);

    private final CodeBuilder code;
    private final int lanes;
    /** Masks are kept for this type, and cast where another needs them. */
    private final Type maskType;

    VectorCalls(CodeBuilder code, int lanes, Type maskType) {
        this.code = code;
        this.lanes = lanes;
        this.maskType = maskType;
    }

    private static ClassDesc api(String name) {
        return ClassDesc.of(PACKAGE + name);
    }

    static @Nullable String operator(BinaryOp op) {
        return switch (op) {
            case ADD, SUB, MUL, AND, OR, XOR, LSHR, ASHR, UMIN, UMAX -> op.name();
            case FDIV -> "DIV";
            case SHL -> "LSHL";
            case SMIN, FMIN -> "MIN";
            case SMAX, FMAX -> "MAX";
            case SDIV, UDIV, SREM, UREM -> null;
        };
    }

    static @Nullable String operator(MathFunction function) {
        return switch (function) {
            case FNEG -> "NEG";
            case FABS -> "ABS";
            case SQRT, FMA -> function.name();
            default -> null;
        };
    }

    /** Before AVX-512, no instruction converts between floats and 64-bit or unsigned integers. */
    static @Nullable String conversion(Expr.Convert e) {
        Type from = e.value().type();
        String name = JvmTypes.stored(from).name().charAt(0) + "2"
                + JvmTypes.stored(e.type()).name().charAt(0);
        return from == Type.BOOL || e.type() == Type.BOOL
                ? null
                : switch (e.op()) {
                    case TRUNCATE, SIGN_EXTEND, FLOAT_RESIZE -> name;
                    case ZERO_EXTEND -> "ZERO_EXTEND_" + name;
                    case REINTERPRET -> "REINTERPRET_" + name;
                    case SIGNED_TO_FLOAT, FLOAT_TO_SIGNED -> from == Type.I64 || e.type() == Type.I64 ? null : name;
                    case UNSIGNED_TO_FLOAT, FLOAT_TO_UNSIGNED -> null;
                };
    }

    private static ClassDesc vector(Type type) {
        return api(JvmTypes.title(type) + "Vector");
    }

    private void species(Type type) {
        code.getstatic(vector(type), "SPECIES_" + lanes * type.bits(), SPECIES);
    }

    private ClassDesc pushOperator(String name, String kind) {
        ClassDesc type = api("VectorOperators$" + kind);
        code.getstatic(api("VectorOperators"), name, type);
        return type;
    }

    /** Pushes a vector whose lanes all hold what {@code scalar} pushes. */
    void broadcast(Type type, Runnable scalar) {
        if (type == Type.BOOL) {
            compare(
                    CompareOp.NE,
                    maskType,
                    () -> broadcast(maskType, () -> {
                        scalar.run();
                        code.conversion(TypeKind.INT, JvmTypes.kind(maskType));
                    }),
                    () -> zero(maskType));
            return;
        }
        species(type);
        scalar.run();
        code.invokestatic(
                vector(type),
                "broadcast",
                MethodTypeDesc.of(vector(type), SPECIES, JvmTypes.stored(type).upperBound()));
    }

    void zero(Type type) {
        if (type == Type.BOOL) {
            broadcast(type, code::iconst_0);
        } else {
            species(type);
            code.invokestatic(vector(type), "zero", MethodTypeDesc.of(vector(type), SPECIES));
        }
    }

    /** Pushes 0, 1, 2 and so on. */
    void laneNumbers(Type type) {
        zero(type);
        code.iconst_1().invokevirtual(vector(type), "addIndex", MethodTypeDesc.of(vector(type), CD_int));
    }

    void binary(BinaryOp op, Type type, Runnable left, Runnable right) {
        left.run();
        if (type == Type.BOOL) {
            right.run();
            code.invokevirtual(MASK, op.name().toLowerCase(Locale.ROOT), MethodTypeDesc.of(MASK, MASK));
            return;
        }
        boolean associative =
                switch (op) {
                    case ADD, MUL, AND, OR, XOR, SMIN, SMAX, UMIN, UMAX -> true;
                    default -> false;
                };
        pushOperator(Objects.requireNonNull(operator(op)), associative ? "Associative" : "Binary");
        right.run();
        code.invokevirtual(
                vector(type), "lanewise", MethodTypeDesc.of(vector(type), api("VectorOperators$Binary"), VECTOR));
    }

    void apply(MathFunction function, Type type, List<Runnable> operands) {
        operands.getFirst().run();
        List<ClassDesc> parameters = new ArrayList<>(List.of(
                pushOperator(Objects.requireNonNull(operator(function)), operands.size() == 1 ? "Unary" : "Ternary")));
        for (Runnable operand : operands.subList(1, operands.size())) {
            operand.run();
            parameters.add(VECTOR);
        }
        code.invokevirtual(vector(type), "lanewise", MethodTypeDesc.of(vector(type), parameters));
    }

    /** Converts the vector on the stack. */
    void convert(Expr.Convert e) {
        ClassDesc conversion = pushOperator(Objects.requireNonNull(conversion(e)), "Conversion");
        species(e.type());
        code.iconst_0()
                .invokevirtual(VECTOR, "convertShape", MethodTypeDesc.of(VECTOR, conversion, SPECIES, CD_int))
                .checkcast(vector(e.type()));
    }

    void compare(CompareOp op, Type type, Runnable left, Runnable right) {
        left.run();
        String name = op.name();
        ClassDesc comparison =
                pushOperator(name.startsWith("U") ? name : name.substring(name.length() - 2), "Comparison");
        right.run();
        code.invokevirtual(vector(type), "compare", MethodTypeDesc.of(MASK, comparison, VECTOR));
        castMask(type, maskType);
    }

    private void castMask(Type from, Type to) {
        if (from != to) {
            species(to);
            code.invokevirtual(MASK, "cast", MethodTypeDesc.of(MASK, SPECIES));
        }
    }

    void not() {
        code.invokevirtual(MASK, "not", MethodTypeDesc.of(MASK));
    }

    void jumpUnlessAll(Runnable mask, Label target) {
        mask.run();
        code.invokevirtual(MASK, "allTrue", MethodTypeDesc.of(CD_boolean)).ifeq(target);
    }

    void jumpUnlessAny(Runnable mask, Label target) {
        mask.run();
        code.invokevirtual(MASK, "anyTrue", MethodTypeDesc.of(CD_boolean)).ifeq(target);
    }

    void select(Type type, Runnable mask, Runnable ifTrue, Runnable ifFalse) {
        if (type == Type.BOOL) {
            Runnable negated = () -> {
                mask.run();
                not();
            };
            binary(
                    BinaryOp.OR,
                    type,
                    () -> binary(BinaryOp.AND, type, mask, ifTrue),
                    () -> binary(BinaryOp.AND, type, negated, ifFalse));
            return;
        }
        ifFalse.run();
        ifTrue.run();
        mask.run();
        castMask(maskType, type);
        code.invokevirtual(vector(type), "blend", MethodTypeDesc.of(vector(type), VECTOR, MASK));
    }

    void load(Type type, Runnable address, @Nullable Runnable mask) {
        species(type);
        code.invokestatic(
                vector(type),
                "fromMemorySegment",
                MethodTypeDesc.of(vector(type), place(type, address, mask)).insertParameterTypes(0, SPECIES));
    }

    void store(Type type, Runnable value, Runnable address, @Nullable Runnable mask) {
        value.run();
        code.invokevirtual(vector(type), "intoMemorySegment", MethodTypeDesc.of(CD_void, place(type, address, mask)));
    }

    private List<ClassDesc> place(Type type, Runnable address, @Nullable Runnable mask) {
        CpuMachine.pushAddressSpace(code);
        address.run();
        code.getstatic(ORDER, "LITTLE_ENDIAN", ORDER);
        if (mask == null) {
            return List.of(SEGMENT, CD_long, ORDER);
        }
        mask.run();
        castMask(maskType, type);
        return List.of(SEGMENT, CD_long, ORDER, MASK);
    }

    /** Replaces one lane of the vector on the stack. */
    void withLane(Type type, int lane, Runnable scalar) {
        code.loadConstant(lane);
        scalar.run();
        code.invokevirtual(
                vector(type),
                "withLane",
                MethodTypeDesc.of(vector(type), CD_int, JvmTypes.stored(type).upperBound()));
    }

    void lane(Type type, Runnable vector, int lane) {
        vector.run();
        code.loadConstant(lane)
                .invokevirtual(
                        vector(type),
                        "lane",
                        MethodTypeDesc.of(JvmTypes.stored(type).upperBound(), CD_int));
    }
}
