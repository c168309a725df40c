package org.accrun.language.sulong.hot;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.llvm.runtime.LLVMIVarBit;
import com.oracle.truffle.llvm.runtime.LLVMVarArgCompoundValue;
import com.oracle.truffle.llvm.runtime.memory.LLVMStack;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMToNativeNodeGen;
import com.oracle.truffle.llvm.runtime.pointer.LLVMNativePointer;
import com.oracle.truffle.llvm.runtime.types.StructureType;
import com.oracle.truffle.llvm.runtime.types.Type;
import com.oracle.truffle.llvm.runtime.types.VectorType;
import com.oracle.truffle.llvm.runtime.types.VoidType;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import org.accrun.language.bytecode.Scalar;
import org.accrun.language.bytecode.Support;
import org.accrun.language.bytecode.ValueType;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/** Turns Sulong's objects of one type into the bits that bytecode passes, and back. */
final class Crossing {
    private final SulongFunction user;
    private final Type type;
    private final ValueType own;
    private @Nullable CallTarget load;
    private @Nullable CallTarget store;

    Crossing(SulongFunction user, Type type) {
        this.user = user;
        this.type = type;
        own = type instanceof VoidType ? Scalar.POINTER : user.type(type);
    }

    /** Sulong too holds a struct as its address. A vector or a wide integer is put on the stack, whose pointer moves. */
    long bits(@Nullable Object value, LLVMStack stack) {
        if (own instanceof Scalar || type instanceof StructureType) {
            return bits(value);
        }
        long address = Support.allocate(stack.getStackPointer(), own.bytes(), 2 * Long.BYTES);
        stack.setStackPointer(address);
        if (value instanceof LLVMIVarBit wide) {
            BigInteger number = new BigInteger(1, wide.getBytes());
            HostMemory.setWord(address, number.longValue());
            HostMemory.setWord(
                    address + Long.BYTES, number.shiftRight(Long.SIZE).longValue());
        } else {
            store = store == null ? Stub.ofStore(user, type) : store;
            store.call(stack, LLVMNativePointer.create(address), value);
        }
        return address;
    }

    Object value(long bits, LLVMStack stack) {
        if (own instanceof ValueType.Wide wide) {
            byte[] bytes = new byte[Math.ceilDiv(wide.bits(), Byte.SIZE)];
            for (int i = 0; i < bytes.length; i++) {
                bytes[bytes.length - 1 - i] = HostMemory.at(bits + i, 1).get(ValueLayout.JAVA_BYTE, 0);
            }
            return LLVMIVarBit.create(wide.bits(), bytes, wide.bits(), false);
        } else if (type instanceof VectorType) {
            load = load == null ? Stub.ofLoad(user, type) : load;
            return load.call(stack, LLVMNativePointer.create(bits));
        }
        return switch (own.passed()) {
            case I1 -> bits != 0;
            case I8 -> (byte) bits;
            case I16 -> (short) bits;
            case I32 -> (int) bits;
            case I64 -> bits;
            case F32 -> Float.intBitsToFloat((int) bits);
            case F64 -> Double.longBitsToDouble(bits);
            case POINTER -> LLVMNativePointer.create(bits);
        };
    }

    /** Those of a scalar. Sulong holds functions and some globals as objects, until they are made native as here. */
    static long bits(@Nullable Object value) {
        if (value == null) {
            return 0; // the result of a hint, such as llvm.invariant.start
        } else if (LLVMNativePointer.isInstance(value)) {
            return LLVMNativePointer.cast(value).asNative();
        } else if (value instanceof Double real) {
            return Double.doubleToRawLongBits(real);
        } else if (value instanceof Float real) {
            return Float.floatToRawIntBits(real);
        } else if (value instanceof Number number) {
            return number.longValue();
        } else if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        } else if (value instanceof LLVMVarArgCompoundValue struct) {
            return bits(struct.getAddr());
        }
        return LLVMToNativeNodeGen.getUncached().executeWithTarget(value).asNative();
    }
}
