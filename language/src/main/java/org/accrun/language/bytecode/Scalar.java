package org.accrun.language.bytecode;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;

/** The types that bytecode computes with. In an {@code int}, an {@code i1} is 0 or 1, and other narrow integers have their sign. */
public enum Scalar implements ValueType {
    I1(TypeKind.BOOLEAN, 1, "Byte"),
    I8(TypeKind.BYTE, 8, "Byte"),
    I16(TypeKind.SHORT, 16, "Short"),
    I32(TypeKind.INT, 32, "Int"),
    I64(TypeKind.LONG, 64, "Long"),
    POINTER(TypeKind.LONG, 64, "Long"),
    F32(TypeKind.FLOAT, 32, "Float"),
    F64(TypeKind.DOUBLE, 64, "Double");

    private final TypeKind declared;
    final int bits;

    /** What follows {@code get} and {@code put} in the names of Unsafe's methods. */
    final String accessor;

    Scalar(TypeKind declared, int bits, String accessor) {
        this.declared = declared;
        this.bits = bits;
        this.accessor = accessor;
    }

    static Scalar of(ValueType type) {
        if (type instanceof Scalar scalar) {
            return scalar;
        }
        throw new Declined(type instanceof Other other ? other.name() : "an operation on a vector or a wide integer");
    }

    /** The widest integer that fits into so many bytes. */
    static Scalar within(long bytes) {
        return bytes >= 8 ? I64 : bytes >= 4 ? I32 : bytes >= 2 ? I16 : I8;
    }

    @Override
    public List<Scalar> parts() {
        return List.of(this);
    }

    @Override
    public Scalar passed() {
        return this;
    }

    @Override
    public long bytes() {
        return Math.ceilDiv(bits, Byte.SIZE);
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

    /** Makes the value on the stack a {@code long} with the same low bits. */
    void toBits(CodeBuilder code) {
        reinterpret(code, this, integer());
        convert(code, integer().kind(), TypeKind.LONG);
    }

    /** Makes a value of this type from the low bits of a {@code long}. */
    void fromBits(CodeBuilder code) {
        convert(code, TypeKind.LONG, integer().kind());
        wrap(code);
        reinterpret(code, integer(), this);
    }

    private Scalar integer() {
        return this == F32 ? I32 : this == F64 ? I64 : this;
    }

    static void convert(CodeBuilder code, TypeKind from, TypeKind to) {
        if (from != to) {
            code.conversion(from, to);
        }
    }

    static void reinterpret(CodeBuilder code, Scalar from, Scalar to) {
        if (from.isReal() != to.isReal()) {
            String name =
                    switch (to) {
                        case F32 -> "intBitsToFloat";
                        case F64 -> "longBitsToDouble";
                        case I32 -> "floatToRawIntBits";
                        default -> "doubleToRawLongBits";
                    };
            code.invokestatic(
                    to.bits == 32 ? CD_Float : CD_Double, name, MethodTypeDesc.of(to.descriptor(), from.descriptor()));
        }
    }

    /** Writes the instruction that does for this type what {@code onInts} does for {@code int}. */
    void operate(CodeBuilder code, Opcode onInts) {
        String letter = kind().name().substring(0, 1);
        code.with(OperatorInstruction.of(
                Opcode.valueOf(letter.concat(onInts.name().substring(1)))));
    }
}
