package org.accrun.language.bytecode;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** What a step reads. */
public sealed interface Operand {
    ValueType type();

    /** A parameter, or the result of one step. The variables of a routine are numbered from 0. */
    record Variable(int number, ValueType type) implements Operand {}

    /** The bits of each part. Those that are left out are 0. */
    record Literal(ValueType type, List<Long> parts) implements Operand {
        long part(int index) {
            return index < parts.size() ? parts.get(index) : 0;
        }
    }

    /** A struct or a vector of constants. */
    record Members(ValueType type, List<Operand> members) implements Operand {}

    /**
     * An address, or a constant that is computed from one.
     *
     * @param fixed its bits, if they are the same for all threads
     * @param finder what gives them otherwise, or fails if nothing defines the symbol
     */
    record Symbol(ValueType type, Supplier<OptionalLong> fixed, Supplier<Interpreter.Fallback> finder)
            implements Operand {}
}
