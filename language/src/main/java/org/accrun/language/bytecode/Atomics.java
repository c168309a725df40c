package org.accrun.language.bytecode;

import java.lang.constant.ClassDesc;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Locale;
import org.accrun.runtime.memory.HostMemory;

/** The atomic operations of generated code, with a method for each {@link Operation.Atomic} and width. */
public final class Atomics {
    static final ClassDesc CLASS = ClassDesc.of(Atomics.class.getName());

    private static final MemorySegment ALL = HostMemory.at(0, Long.MAX_VALUE);
    private static final VarHandle INT = ValueLayout.JAVA_INT.varHandle();
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();

    private static final List<Operation.Atomic> OPERATIONS = List.of(Operation.Atomic.values());

    private Atomics() {}

    static int number(Operation.Atomic operation) {
        return OPERATIONS.indexOf(operation);
    }

    static String method(Operation.Atomic operation) {
        return operation == Operation.Atomic.COMPARE_AND_EXCHANGE
                ? "compareAndExchange"
                : operation.name().toLowerCase(Locale.ROOT);
    }

    /** One of 8 or 16 bits exchanges the word around it. Only the last operation has an expected value. */
    public static int narrow(long address, int expected, int value, int bits, int operation) {
        long word = address & -Integer.BYTES;
        int shift = (int) (address - word) * Byte.SIZE;
        int mask = ((1 << bits) - 1) << shift;
        while (true) {
            int around = (int) INT.getVolatile(ALL, word);
            int old = around << (-bits - shift) >> -bits;
            int result =
                    switch (OPERATIONS.get(operation)) {
                        case ADD -> old + value;
                        case SUBTRACT -> old - value;
                        case AND -> old & value;
                        case OR -> old | value;
                        case XOR -> old ^ value;
                        case EXCHANGE -> value;
                        case COMPARE_AND_EXCHANGE -> old == expected ? value : old;
                    };
            if (compareAndExchange(word, around, (around & ~mask) | ((result << shift) & mask)) == around) {
                return old;
            }
        }
    }

    public static int add(long address, int value) {
        return (int) INT.getAndAdd(ALL, address, value);
    }

    public static long add(long address, long value) {
        return (long) LONG.getAndAdd(ALL, address, value);
    }

    public static int subtract(long address, int value) {
        return add(address, -value);
    }

    public static long subtract(long address, long value) {
        return add(address, -value);
    }

    public static int and(long address, int value) {
        return (int) INT.getAndBitwiseAnd(ALL, address, value);
    }

    public static long and(long address, long value) {
        return (long) LONG.getAndBitwiseAnd(ALL, address, value);
    }

    public static int or(long address, int value) {
        return (int) INT.getAndBitwiseOr(ALL, address, value);
    }

    public static long or(long address, long value) {
        return (long) LONG.getAndBitwiseOr(ALL, address, value);
    }

    public static int xor(long address, int value) {
        return (int) INT.getAndBitwiseXor(ALL, address, value);
    }

    public static long xor(long address, long value) {
        return (long) LONG.getAndBitwiseXor(ALL, address, value);
    }

    public static int exchange(long address, int value) {
        return (int) INT.getAndSet(ALL, address, value);
    }

    public static long exchange(long address, long value) {
        return (long) LONG.getAndSet(ALL, address, value);
    }

    public static int compareAndExchange(long address, int expected, int value) {
        return (int) INT.compareAndExchange(ALL, address, expected, value);
    }

    public static long compareAndExchange(long address, long expected, long value) {
        return (long) LONG.compareAndExchange(ALL, address, expected, value);
    }
}
