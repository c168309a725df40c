package org.accrun.frontend.llvm;

import java.util.ArrayList;
import java.util.List;

/** A type, laid out as on x86-64. Those that an operand can have print as LLVM spells them. */
public sealed interface LlvmType {
    /** The distance between neighbours in an array. */
    long bytes();

    long alignment();

    /** An integer of any width. */
    record Int(int bits) implements LlvmType {
        @Override
        public long bytes() {
            return roundUp((bits + 7) / 8, alignment());
        }

        @Override
        public long alignment() {
            return Math.min(16, powerOfTwo((bits + 7) / 8));
        }

        @Override
        public String toString() {
            return "i" + bits;
        }
    }

    /** A type that is one keyword. */
    record Primitive(String keyword, long bytes) implements LlvmType {
        public static final LlvmType VOID = new Primitive("void", 0);
        public static final LlvmType POINTER = new Primitive("ptr", 8);
        public static final LlvmType FLOAT = new Primitive("float", 4);
        public static final LlvmType DOUBLE = new Primitive("double", 8);
        public static final LlvmType LONG_DOUBLE = new Primitive("x86_fp80", 16);

        @Override
        public long alignment() {
            return Math.max(1, bytes);
        }

        @Override
        public String toString() {
            return keyword;
        }
    }

    /** An array or a vector. */
    record Sequence(long count, LlvmType element, boolean vector) implements LlvmType {
        @Override
        public long bytes() {
            return vector ? alignment() : count * element.bytes();
        }

        @Override
        public long alignment() {
            return vector ? powerOfTwo(count * element.bytes()) : element.alignment();
        }

        @Override
        public String toString() {
            return (vector ? "<" : "[") + count + " x " + element + (vector ? ">" : "]");
        }
    }

    /** A struct, whose {@code spelling} is its name if it has one. */
    record Struct(String spelling, List<LlvmType> fields, List<Long> offsets, long bytes, long alignment)
            implements LlvmType {
        static Struct of(String spelling, List<LlvmType> fields, boolean packed) {
            List<Long> offsets = new ArrayList<>();
            long end = 0;
            long alignment = 1;
            for (LlvmType field : fields) {
                long needed = packed ? 1 : field.alignment();
                offsets.add(roundUp(end, needed));
                end = offsets.getLast() + field.bytes();
                alignment = Math.max(alignment, needed);
            }
            return new Struct(spelling, fields, offsets, roundUp(end, alignment), alignment);
        }

        @Override
        public String toString() {
            return spelling;
        }
    }

    /** That of a function with variable arguments, as a call states it. */
    record Variadic(List<LlvmType> named) implements LlvmType {
        @Override
        public long bytes() {
            return 0;
        }

        @Override
        public long alignment() {
            return 1;
        }
    }

    /** The type of a field or an element. */
    default LlvmType member(long index) {
        return this instanceof Struct struct ? struct.fields().get((int) index) : ((Sequence) this).element();
    }

    default long offsetOf(long index) {
        return this instanceof Struct struct
                ? struct.offsets().get((int) index)
                : index * member(index).bytes();
    }

    default boolean isAggregate() {
        return this instanceof Struct || this instanceof Sequence;
    }

    private static long roundUp(long value, long multiple) {
        return Math.ceilDiv(value, multiple) * multiple;
    }

    private static long powerOfTwo(long atLeast) {
        return Long.highestOneBit(2 * atLeast - 1);
    }
}
