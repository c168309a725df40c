package org.accrun.language.bytecode;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.TruffleSafepoint;
import com.oracle.truffle.api.nodes.Node;
import com.oracle.truffle.api.nodes.RootNode;
import java.lang.constant.ClassDesc;

/** What generated code calls. It is public only because that code has a class loader of its own. */
public final class Support {
    static final ClassDesc CLASS = ClassDesc.of(Support.class.getName());

    /** Its type has no name in this source, because javac would warn of it. */
    public static final Object UNSAFE = Memory.unsafe();

    /** The most bytes that one local array may take. */
    public static final long LARGEST_LOCAL = 8L << 30;

    static final int APART = 1;
    static final int EQUAL = 2;
    static final int UNORDERED = 4;

    private static final Node NOWHERE = RootNode.createConstantNode(0);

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
            throw new StackOverflowError("an array is too large for the stack");
        }
        return (stackPointer - bytes) & -alignment;
    }

    public static int outcome(double a, double b) {
        return a == b ? EQUAL : a < b || a > b ? APART : UNORDERED;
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

    public static int fshl(int high, int low, int by) {
        return (by & 31) == 0 ? high : (high << by) | (low >>> -by);
    }

    public static long fshl(long high, long low, long by) {
        return (by & 63) == 0 ? high : (high << by) | (low >>> -by);
    }

    public static int fshr(int high, int low, int by) {
        return (by & 31) == 0 ? low : (low >>> by) | (high << -by);
    }

    public static long fshr(long high, long low, long by) {
        return (by & 63) == 0 ? low : (low >>> by) | (high << -by);
    }

    public static int isSame(int a, int b) {
        return a == b ? 1 : 0;
    }

    public static int isSame(long a, long b) {
        return a == b ? 1 : 0;
    }

    public static int umulOverflows(long a, long b) {
        return Math.unsignedMultiplyHigh(a, b) != 0 ? 1 : 0;
    }
}
