package org.accrun.language.bytecode;

import java.util.List;
import java.util.function.Supplier;

/** What a step does. The operands are in LLVM's order, except that an address comes first. */
public sealed interface Operation {
    enum Arithmetic implements Operation {
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        REMAINDER,
        UNSIGNED_DIVIDE,
        UNSIGNED_REMAINDER,
        SHIFT_LEFT,
        SHIFT_RIGHT,
        UNSIGNED_SHIFT_RIGHT,
        AND,
        OR,
        XOR,
        NEGATE;

        boolean divides() {
            return this == DIVIDE || this == REMAINDER || this == UNSIGNED_DIVIDE || this == UNSIGNED_REMAINDER;
        }
    }

    /** To the result's type, with any integer taken as signed or not, or with the same bits. */
    enum Conversion implements Operation {
        SIGNED,
        UNSIGNED,
        BITS
    }

    /** It holds for the outcomes that are true. */
    record Comparison(boolean less, boolean equal, boolean greater, boolean unordered, boolean unsigned)
            implements Operation {}

    /** The first operand, plus each other times its stride, plus the offset. */
    record Address(List<Long> strides, long offset) implements Operation {}

    /** Each part of the result is one of the operands' parts, counted through all operands. */
    record Pick(List<Integer> parts) implements Operation {}

    /** An operand for each of the blocks that lead to this one. */
    record Phi(List<Integer> predecessors) implements Operation {}

    record Load(boolean ordered) implements Operation {}

    record Store(boolean ordered, boolean sequential) implements Operation {}

    /** The result is the old value, and for the last also whether that was the expected one. */
    enum Atomic implements Operation {
        ADD,
        SUBTRACT,
        AND,
        OR,
        XOR,
        EXCHANGE,
        COMPARE_AND_EXCHANGE
    }

    /** Room on the stack for as many elements as the operand says. */
    record Allocate(long bytes, long alignment) implements Operation {}

    /**
     * One that ends its block has two successors, and the second takes exceptions.
     *
     * @param declared the callee's name, if the caller's module does not define it
     * @param indirect the first operand is the callee's address
     * @param place as {@link HotMethods#place} gives it
     */
    record Call(
            String declared,
            boolean indirect,
            Supplier<String> place,
            Supplier<Target> target,
            Supplier<Interpreter.Fallback> fallback)
            implements Operation {}

    /** A landing pad, which the interpreter fills from the exception that led to it. */
    record Landing(Supplier<Interpreter.Fallback> fallback) implements Operation {}

    /** The successors are those of the cases, and then the default. */
    record Switch(List<Long> cases) implements Operation {}

    enum Plain implements Operation {
        SELECT,
        FENCE,
        JUMP,
        BRANCH,
        RETURN,
        RESUME,
        UNREACHABLE
    }

    /** It keeps a unit that holds it from being bytecode. */
    record Unsupported(String what) implements Operation {}
}
