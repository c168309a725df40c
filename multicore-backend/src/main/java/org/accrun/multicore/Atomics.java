package org.accrun.multicore;

import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.Type;

/** The atomic statements, on the bits that {@link Type} describes. Public for generated code. */
public final class Atomics {
    private static final VarHandle INT = ValueLayout.JAVA_INT.varHandle();
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();

    private Atomics() {}

    public static long update(AtomicOp op, Type type, long address, long operand) {
        long previous = read(type, address);
        while (true) {
            long next = Arithmetic.update(op, type, previous, type.wrap(operand));
            long seen = next == previous ? previous : compareExchange(type, address, previous, next);
            if (seen == previous) {
                return previous;
            }
            previous = seen;
        }
    }

    private static long read(Type type, long address) {
        return type.bytes() == 8
                ? (long) LONG.getVolatile(AddressSpace.ALL, address)
                : type.wrap((int) INT.getVolatile(AddressSpace.ALL, address & -4) >> shift(address));
    }

    public static long compareExchange(Type type, long address, long expected, long replacement) {
        if (type.bytes() == 8) {
            return (long) LONG.compareAndExchange(AddressSpace.ALL, address, expected, replacement);
        }
        // A narrow value is exchanged within the word that holds it.
        int shift = shift(address);
        int mask = (int) type.unsigned(-1) << shift;
        while (true) {
            int word = (int) INT.getVolatile(AddressSpace.ALL, address & -4);
            long seen = type.wrap(word >> shift);
            if (seen != expected
                    || (boolean) INT.compareAndSet(
                            AddressSpace.ALL,
                            address & -4,
                            word,
                            (word & ~mask) | (((int) replacement << shift) & mask))) {
                return seen;
            }
        }
    }

    private static int shift(long address) {
        return 8 * (int) (address & 3);
    }
}
