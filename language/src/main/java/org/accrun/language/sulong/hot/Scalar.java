package org.accrun.language.sulong.hot;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_long;

import com.oracle.truffle.llvm.runtime.types.FunctionType;
import com.oracle.truffle.llvm.runtime.types.PointerType;
import com.oracle.truffle.llvm.runtime.types.PrimitiveType;
import com.oracle.truffle.llvm.runtime.types.StructureType;
import com.oracle.truffle.llvm.runtime.types.Type;
import com.oracle.truffle.llvm.runtime.types.VoidType;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;

/** The types that bytecode computes with. In an {@code int}, an {@code i1} is 0 or 1, and other narrow integers have their sign. */
enum Scalar {
    I1(TypeKind.BOOLEAN, 1, "Byte"),
    I8(TypeKind.BYTE, 8, "Byte"),
    I16(TypeKind.SHORT, 16, "Short"),
    I32(TypeKind.INT, 32, "Int"),
    I64(TypeKind.LONG, 64, "Long"),
    POINTER(TypeKind.LONG, 64, "Long"),
    F32(TypeKind.FLOAT, 32, "Float"),
    F64(TypeKind.DOUBLE, 64, "Double");

    private static final int MOST_FIELDS = 8;

    private final TypeKind declared;
    final int bits;

    /** What follows {@code get} and {@code put} in the names of Unsafe's methods. */
    final String accessor;

    Scalar(TypeKind declared, int bits, String accessor) {
        this.declared = declared;
        this.bits = bits;
        this.accessor = accessor;
    }

    static Scalar of(Type type) {
        if (type instanceof PointerType || type instanceof FunctionType) {
            return POINTER;
        }
        if (!(type instanceof PrimitiveType primitive)) {
            throw new Declined(type);
        }
        return switch (primitive.getPrimitiveKind()) {
            case I1 -> I1;
            case I8 -> I8;
            case I16 -> I16;
            case I32 -> I32;
            case I64 -> I64;
            case FLOAT -> F32;
            case DOUBLE -> F64;
            default -> throw new Declined(type);
        };
    }

    /** A struct lives in one variable for each field. */
    static List<Scalar> fields(Type type) {
        if (!(type instanceof StructureType struct)) {
            return type instanceof VoidType ? List.of() : List.of(of(type));
        } else if (struct.getNumberOfElements() > MOST_FIELDS) {
            throw new Declined(type);
        }
        List<Scalar> fields = new ArrayList<>();
        for (int i = 0; i < struct.getNumberOfElements(); i++) {
            fields.add(of(struct.getElementType(i)));
        }
        return fields;
    }

    /** How a value crosses between methods. A struct is the address of its fields, which are read at once. */
    static Scalar passed(Type type) {
        return type instanceof StructureType ? POINTER : of(type);
    }

    TypeKind kind() {
        return declared.asLoadable();
    }

    ClassDesc descriptor() {
        return declared.upperBound();
    }

    boolean isReal() {
        return this == F32 || this == F64;
    }

    /** Drops what an operation on {@code int} has left above this type's bits. */
    void wrap(CodeBuilder code) {
        switch (this) {
            case I1 -> code.iconst_1().iand();
            case I8 -> code.i2b();
            case I16 -> code.i2s();
            default -> {}
        }
    }

    /** Makes the {@code int} on the stack the unsigned value of a narrow integer. */
    void dropSign(CodeBuilder code) {
        switch (this) {
            case I8 -> code.sipush(0xff).iand();
            case I16 -> code.i2c();
            default -> {}
        }
    }

    /** Makes the value on the stack an object of Sulong's. */
    void box(CodeBuilder code) {
        code.invokestatic(
                Support.CLASS, this == POINTER ? "boxPointer" : "box", MethodTypeDesc.of(CD_Object, descriptor()));
    }

    void unbox(CodeBuilder code) {
        if (isReal()) {
            code.invokestatic(Support.CLASS, "unbox" + accessor, MethodTypeDesc.of(descriptor(), CD_Object));
        } else {
            code.invokestatic(Support.CLASS, "unbox", MethodTypeDesc.of(CD_long, CD_Object));
            fromLong(code);
        }
    }

    /** Makes an integer of this type from a {@code long}. */
    void fromLong(CodeBuilder code) {
        convert(code, TypeKind.LONG, kind());
        wrap(code);
    }

    static void convert(CodeBuilder code, TypeKind from, TypeKind to) {
        if (from != to) {
            code.conversion(from, to);
        }
    }
}
