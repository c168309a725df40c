package org.accrun.compiler.emit.jvm;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_Long;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Type;
import org.jspecify.annotations.Nullable;

/** How the JVM holds values: an integer of up to 32 bits sign-extended in an int, a bool as 0 or 1, a pointer in a long. */
public final class JvmTypes {
    private JvmTypes() {}

    public static TypeKind kind(Type type) {
        return switch (type) {
            case BOOL, I8, I16, I32 -> TypeKind.INT;
            case I64, PTR, PRIVATE_PTR, GROUP_PTR -> TypeKind.LONG;
            case F32 -> TypeKind.FLOAT;
            case F64, F80 -> TypeKind.DOUBLE;
        };
    }

    /** Like {@link #kind}, but as the value lies in memory. */
    public static TypeKind stored(Type type) {
        return type == Type.I8 ? TypeKind.BYTE : type == Type.I16 ? TypeKind.SHORT : kind(type);
    }

    /** The stored kind as it appears in names such as {@code getInt}. */
    public static String title(Type type) {
        String name = stored(type).name();
        return name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT);
    }

    /** The JVM's type, which is void for null. */
    public static ClassDesc descriptor(@Nullable Type type) {
        return type == null ? CD_void : kind(type).upperBound();
    }

    /** The signature of a method that takes {@code leading} and then values like {@code parameters}. */
    public static MethodTypeDesc signature(
            @Nullable Type result, List<ClassDesc> leading, List<? extends Expr> parameters) {
        List<ClassDesc> all = new ArrayList<>(leading);
        parameters.forEach(parameter -> all.add(descriptor(parameter.type())));
        return MethodTypeDesc.of(descriptor(result), all);
    }

    /** Replaces the value on the stack by its bits in a long, of which only the type's own are meaningful. */
    public static void toBits(CodeBuilder code, Type type) {
        switch (kind(type)) {
            case INT -> code.i2l();
            case FLOAT ->
                code.invokestatic(CD_Float, "floatToRawIntBits", MethodTypeDesc.of(CD_int, CD_float))
                        .i2l();
            case DOUBLE -> code.invokestatic(CD_Double, "doubleToRawLongBits", MethodTypeDesc.of(CD_long, CD_double));
            default -> {}
        }
    }

    /** The reverse of {@link #toBits}. */
    public static void fromBits(CodeBuilder code, Type type) {
        switch (kind(type)) {
            case INT -> wrap(code.l2i(), type);
            case FLOAT -> code.l2i().invokestatic(CD_Float, "intBitsToFloat", MethodTypeDesc.of(CD_float, CD_int));
            case DOUBLE -> code.invokestatic(CD_Double, "longBitsToDouble", MethodTypeDesc.of(CD_double, CD_long));
            default -> {}
        }
    }

    /** Cuts the int on the stack down to a narrower type. */
    static void wrap(CodeBuilder code, Type type) {
        switch (type) {
            case BOOL -> code.iconst_1().iand();
            case I8 -> code.i2b();
            case I16 -> code.i2s();
            default -> {}
        }
    }

    /** Makes an I8 or I16 on the stack zero-extended. */
    static void unsigned(CodeBuilder code, Type type) {
        if (type == Type.I8 || type == Type.I16) {
            code.loadConstant((int) type.unsigned(-1)).iand();
        }
    }

    /** {@link Integer} or {@link Long}. */
    static ClassDesc box(Type type) {
        return kind(type) == TypeKind.LONG ? CD_Long : CD_Integer;
    }

    public static ClassDesc describe(Class<?> type) {
        return ClassDesc.ofDescriptor(type.descriptorString());
    }
}
