package org.accrun.language.bytecode;

import static java.lang.constant.ConstantDescs.CD_VarHandle;
import static java.lang.constant.ConstantDescs.CD_byte;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Field;

/** Writes accesses to the program's memory. They go through Unsafe as the interpreter's do, so a bad one is reported in the same way. */
record Memory(CodeBuilder code, ClassDesc owner) {
    static final ClassDesc UNSAFE = ClassDesc.of("sun.misc.Unsafe");
    static final String FIELD = "unsafe";

    /** That of the stack pointer. */
    static final long ALIGNMENT = 16;

    static Object unsafe() {
        try {
            Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java has no sun.misc.Unsafe", e);
        }
    }

    /** Comes before the operands of each access. */
    void begin() {
        code.getstatic(owner, FIELD, UNSAFE);
    }

    /** The same, followed by an address. */
    void beginAt(Runnable address, long offset) {
        begin();
        address.run();
        if (offset != 0) {
            code.loadConstant(offset).ladd();
        }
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

    /** Pushes all parts of a value. {@code address} pushes an address, as often as it is asked. */
    void load(ValueType type, Runnable address, long offset, Operands values) {
        switch (type) {
            case ValueType.Compound compound -> {
                for (int i = 0; i < compound.members().size(); i++) {
                    load(
                            compound.members().get(i),
                            address,
                            offset + compound.offsets().get(i),
                            values);
                }
            }
            case ValueType.Wide wide -> {
                for (int half = 0; half < 2; half++) {
                    code.lconst_0();
                    for (int done = 0, bytes = bytes(wide, half); done < bytes; ) {
                        Scalar piece = Scalar.within(bytes - done);
                        load(piece, address, offset + (long) half * Long.BYTES + done, values);
                        piece.toBits(code);
                        values.mask(Math.min(piece.bits, wide.bits() - half * Long.SIZE - done * Byte.SIZE));
                        code.loadConstant(done * Byte.SIZE).lshl().lor();
                        done += piece.bits / Byte.SIZE;
                    }
                }
            }
            default -> {
                beginAt(address, offset);
                load(Scalar.of(type));
            }
        }
    }

    void store(Operand value, Runnable address, long offset, Operands values) {
        store(value.type(), value, 0, address, offset, values);
    }

    /** The parts of {@code value} from {@code part} on have the given type. */
    private void store(ValueType type, Operand value, int part, Runnable address, long offset, Operands values) {
        switch (type) {
            case ValueType.Compound compound -> {
                for (int i = 0; i < compound.members().size(); i++) {
                    ValueType member = compound.members().get(i);
                    store(
                            member,
                            value,
                            part,
                            address,
                            offset + compound.offsets().get(i),
                            values);
                    part += member.parts().size();
                }
            }
            case ValueType.Wide wide -> {
                for (int half = 0; half < 2; half++) {
                    for (int done = 0, bytes = bytes(wide, half); done < bytes; ) {
                        Scalar piece = Scalar.within(bytes - done);
                        beginAt(address, offset + (long) half * Long.BYTES + done);
                        values.push(value, part + half);
                        piece.fromBits(code.loadConstant(done * Byte.SIZE).lushr());
                        store(piece);
                        done += piece.bits / Byte.SIZE;
                    }
                }
            }
            default -> {
                beginAt(address, offset);
                values.push(value, part);
                store(Scalar.of(type));
            }
        }
    }

    private static int bytes(ValueType.Wide type, int half) {
        return Math.clamp(Math.ceilDiv(type.bits(), Byte.SIZE) - half * Long.BYTES, 0, Long.BYTES);
    }

    /** Pushes the stack pointer as it would be below so many more bytes. */
    CodeBuilder below(long bytes) {
        return code.lload(UnitWriter.STACK_POINTER)
                .loadConstant(bytes)
                .lsub()
                .loadConstant(-ALIGNMENT)
                .land();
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
