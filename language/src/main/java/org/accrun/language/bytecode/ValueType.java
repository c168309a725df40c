package org.accrun.language.bytecode;

import java.util.ArrayList;
import java.util.List;

/** The type of a value in host code. In a method, a value has one variable for each of its parts. */
public sealed interface ValueType permits Scalar, ValueType.Wide, ValueType.Compound, ValueType.Other {
    List<Scalar> parts();

    /** How a value crosses between methods. Any but a scalar is the address of a copy on the stack, which is read at once. */
    default Scalar passed() {
        return Scalar.POINTER;
    }

    /** The room that such a copy takes. */
    long bytes();

    /** An integer of any other width up to 128 bits: its low and its high half, with zeros above its bits. */
    record Wide(int bits) implements ValueType {
        private static final List<Scalar> HALVES = List.of(Scalar.I64, Scalar.I64);

        @Override
        public List<Scalar> parts() {
            return HALVES;
        }

        @Override
        public long bytes() {
            return 2 * Long.BYTES;
        }
    }

    /** A struct or a vector, whose parts are those of its members. */
    record Compound(List<ValueType> members, List<Long> offsets, long bytes) implements ValueType {
        @Override
        public List<Scalar> parts() {
            List<Scalar> parts = new ArrayList<>();
            for (ValueType member : members) {
                parts.addAll(member.parts());
            }
            return parts;
        }
    }

    /** One that bytecode cannot hold, such as {@code long double}. */
    record Other(String name) implements ValueType {
        @Override
        public List<Scalar> parts() {
            throw new Declined(name);
        }

        @Override
        public Scalar passed() {
            throw new Declined(name);
        }

        @Override
        public long bytes() {
            throw new Declined(name);
        }
    }
}
