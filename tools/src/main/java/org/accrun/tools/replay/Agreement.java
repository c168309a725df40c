package org.accrun.tools.replay;

import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.function.Supplier;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.memory.HostMemory;

/** How the results of a replay compare with the program's own. A difference counts against the largest value of its array. */
public final class Agreement {
    private static final double FLOAT_TOLERANCE = 1e-3;
    private static final double DOUBLE_TOLERANCE = 1e-9;

    private double deviation;
    private String difference = "";

    void variable(String name, Type type, long expected, long actual) {
        compare(() -> name, type, expected, actual, type.isFloat() ? Math.abs(Arithmetic.valueOf(type, expected)) : 0);
    }

    void array(Snapshot.Block block, Type type, MemorySegment actual) {
        if (block.after.mismatch(actual) < 0) {
            return;
        }
        long first = -block.start & (type.bytes() - 1);
        double largest = 0;
        for (long at = first; type.isFloat() && at + type.bytes() <= actual.byteSize(); at += type.bytes()) {
            long bits = HostMemory.load(block.after, at, type);
            double value = Math.abs(Arithmetic.valueOf(type, bits));
            // What the launch left alone may be uninitialised.
            largest = Double.isFinite(value) && bits != HostMemory.load(block.before, at, type)
                    ? Math.max(largest, value)
                    : largest;
        }
        for (long at = first; isRight() && at + type.bytes() <= actual.byteSize(); at += type.bytes()) {
            long expected = HostMemory.load(block.after, at, type);
            long bits = HostMemory.load(actual, at, type);
            long index = Math.floorDiv(block.start + at - block.base, type.bytes());
            if (expected != bits && !block.pointers.contains(at - ((block.start + at) & 7))) {
                compare(() -> block.name + "[" + index + "]", type, expected, bits, largest);
            }
        }
    }

    private void compare(Supplier<String> element, Type type, long expected, long actual, double scale) {
        if (expected == actual || type.isPointer() || !isRight()) {
            return;
        }
        if (!type.isFloat()) {
            difference = element.get() + " is " + actual + ", not " + expected;
            return;
        }
        double a = Arithmetic.valueOf(type, expected);
        double b = Arithmetic.valueOf(type, actual);
        double relative = a == b || (Double.isNaN(a) && Double.isNaN(b)) ? 0 : Math.abs(a - b) / scale;
        if (relative <= (type == Type.F32 ? FLOAT_TOLERANCE : DOUBLE_TOLERANCE)) {
            deviation = Math.max(deviation, relative);
        } else {
            difference = element.get() + " is " + b + ", not " + a;
        }
    }

    public boolean isRight() {
        return difference.isEmpty();
    }

    @Override
    public String toString() {
        return !isRight()
                ? "DIFFERS: " + difference
                : deviation == 0 ? "same" : String.format(Locale.ROOT, "within %.0e", deviation);
    }
}
