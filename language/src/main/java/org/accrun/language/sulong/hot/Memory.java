package org.accrun.language.sulong.hot;

import static java.lang.constant.ConstantDescs.CD_VarHandle;
import static java.lang.constant.ConstantDescs.CD_byte;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Objects;

/** Writes accesses to the program's memory. They go through Unsafe as Sulong's do, so a bad one is reported in the same way. */
record Memory(CodeBuilder code, ClassDesc owner) {
    static final ClassDesc UNSAFE = ClassDesc.of("sun.misc.Unsafe");
    static final String FIELD = "unsafe";

    static Class<?> unsafeClass() {
        return Objects.requireNonNull(
                Class.forName(ModuleLayer.boot().findModule("jdk.unsupported").orElseThrow(), "sun.misc.Unsafe"));
    }

    /** Comes before the operands of each access. */
    void begin() {
        code.getstatic(owner, FIELD, UNSAFE);
    }

    /** Follows an address. */
    void load(Scalar type) {
        code.invokevirtual(UNSAFE, "get".concat(type.accessor), MethodTypeDesc.of(stored(type), CD_long));
        if (type == Scalar.I1) {
            type.wrap(code);
        }
    }

    /** Follows an address and a value. */
    void store(Scalar type) {
        code.invokevirtual(UNSAFE, "put".concat(type.accessor), MethodTypeDesc.of(CD_void, CD_long, stored(type)));
    }

    /** Keeps HotSpot from moving an access across this point. Only a full fence costs an instruction. */
    void fence(boolean full) {
        code.invokestatic(CD_VarHandle, full ? "fullFence" : "acquireFence", MTD_void);
    }

    /** Follows a source, a destination and a size. */
    void copy() {
        code.invokevirtual(UNSAFE, "copyMemory", MethodTypeDesc.of(CD_void, CD_long, CD_long, CD_long));
    }

    /** Follows an address, a size and a byte. */
    void fill() {
        code.invokevirtual(UNSAFE, "setMemory", MethodTypeDesc.of(CD_void, CD_long, CD_long, CD_byte));
    }

    private static ClassDesc stored(Scalar type) {
        return type == Scalar.I1 ? CD_byte : type.descriptor();
    }
}
