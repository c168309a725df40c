package org.accrun.language.sulong.hot;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.TruffleSafepoint;
import com.oracle.truffle.api.nodes.Node;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.llvm.runtime.LLVMVarArgCompoundValue;
import com.oracle.truffle.llvm.runtime.except.LLVMStackOverflowError;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMToNativeNodeGen;
import com.oracle.truffle.llvm.runtime.pointer.LLVMNativePointer;
import java.lang.constant.ClassDesc;
import org.accrun.language.sulong.PrivateField;
import org.jspecify.annotations.Nullable;

/** What generated code calls. It is public only because that code has a class loader of its own. */
public final class Support {
    static final ClassDesc CLASS = ClassDesc.of(Support.class.getName());

    /** Its type has no name in this source, because javac would warn of it. */
    public static final Object UNSAFE = PrivateField.read(Memory.unsafeClass(), "theUnsafe", null);

    private static final Node NOWHERE = RootNode.createConstantNode(0);

    /** The most bytes that one local array may take. */
    public static final long LARGEST_LOCAL = 8L << 30;

    private Support() {}

    public static Object constant(Class<?> generated) {
        return ((GeneratedClasses) generated.getClassLoader()).constant(generated);
    }

    /** Lets another thread cancel the run. */
    public static void poll() {
        TruffleSafepoint.poll(NOWHERE);
    }

    public static Throwable unreachable() {
        return CompilerDirectives.shouldNotReachHere("the program reached an 'unreachable' instruction");
    }

    /** Gives the stack pointer after an {@code alloca}. The limit on its size keeps it from crossing the guard. */
    public static long allocate(long stackPointer, long bytes, long alignment) {
        if (Long.compareUnsigned(bytes, LARGEST_LOCAL) > 0) {
            throw new LLVMStackOverflowError("an array is too large for the stack");
        }
        return (stackPointer - bytes) & -alignment;
    }

    public static Object box(boolean value) {
        return value;
    }

    public static Object box(byte value) {
        return value;
    }

    public static Object box(short value) {
        return value;
    }

    public static Object box(int value) {
        return value;
    }

    public static Object box(long value) {
        return value;
    }

    public static Object box(float value) {
        return value;
    }

    public static Object box(double value) {
        return value;
    }

    public static Object boxPointer(long address) {
        return LLVMNativePointer.create(address);
    }

    /** Sulong holds functions and some globals as objects, until they are made native as here. */
    public static long unbox(@Nullable Object value) {
        if (value == null) {
            return 0; // the result of a hint, such as llvm.invariant.start
        } else if (LLVMNativePointer.isInstance(value)) {
            return LLVMNativePointer.cast(value).asNative();
        } else if (value instanceof Number number) {
            return number.longValue();
        } else if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        } else if (value instanceof LLVMVarArgCompoundValue struct) {
            return unbox(struct.getAddr());
        }
        return LLVMToNativeNodeGen.getUncached().executeWithTarget(value).asNative();
    }

    public static float unboxFloat(Object value) {
        return (Float) value;
    }

    public static double unboxDouble(Object value) {
        return (Double) value;
    }

    public static long toUnsigned(double value) {
        return value < 0x1p63 ? (long) value : (long) (value - 0x1p63) ^ Long.MIN_VALUE;
    }

    public static int unordered(double a, double b) {
        return Double.isNaN(a) || Double.isNaN(b) ? 1 : 0;
    }

    public static int apart(double a, double b) {
        return a < b || a > b ? 1 : 0;
    }

    /** HotSpot turns only a signed division by a constant into a multiplication. */
    public static long udiv(long a, long b) {
        return (a | b) >= 0 ? a / b : Long.divideUnsigned(a, b);
    }

    public static long urem(long a, long b) {
        return (a | b) >= 0 ? a % b : Long.remainderUnsigned(a, b);
    }

    public static int umin(int a, int b) {
        return Math.min(a + Integer.MIN_VALUE, b + Integer.MIN_VALUE) - Integer.MIN_VALUE;
    }

    public static long umin(long a, long b) {
        return Long.compareUnsigned(a, b) < 0 ? a : b;
    }

    public static int umax(int a, int b) {
        return Math.max(a + Integer.MIN_VALUE, b + Integer.MIN_VALUE) - Integer.MIN_VALUE;
    }

    public static long umax(long a, long b) {
        return Long.compareUnsigned(a, b) > 0 ? a : b;
    }

    public static int usub(int a, int b) {
        return umax(a, b) - b;
    }

    public static long usub(long a, long b) {
        return umax(a, b) - b;
    }
}
