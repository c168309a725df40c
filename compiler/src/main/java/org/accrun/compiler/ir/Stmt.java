package org.accrun.compiler.ir;

import java.util.List;
import org.accrun.compiler.diagnostic.Position;
import org.jspecify.annotations.Nullable;

/** A statement. Labels are unique in their function. */
public sealed interface Stmt {
    /** Gives a variable a value. */
    record Assign(Var target, Expr value) implements Stmt {}

    /** A write of memory at an address that is a multiple of the value's size. */
    record Store(Expr address, Expr value, Access access) implements Stmt {}

    /** An indivisible update of 1, 2, 4 or 8 bytes; {@code previous} receives what was there. */
    record Atomic(Var previous, AtomicOp op, Expr address, Expr operand, Access access) implements Stmt {}

    /** Indivisibly stores an integer if memory holds {@code expected}; {@code previous} receives what was there. */
    record CompareExchange(Var previous, Expr address, Expr expected, Expr replacement, Access access)
            implements Stmt {}

    /**
     * Points {@code target} at fresh storage of {@code bytes} (an I64), aligned to 16, with arbitrary contents. It lasts
     * until this statement runs again or the function returns. It stands where the source's variable comes to life, so
     * one inside a loop is private to each iteration. Kernels have arrays instead.
     */
    record Allocate(Var target, Expr bytes) implements Stmt {}

    /** Runs one of two bodies. */
    record If(Expr condition, List<Stmt> then, List<Stmt> otherwise) implements Stmt {}

    /** Runs its body once; a {@link Break} to its label leaves it early. */
    record Block(int label, List<Stmt> body) implements Stmt {}

    /** Repeats its body until a jump leaves it. A source loop's test is at the top of the body, where it was written. */
    record Loop(int label, List<Stmt> body, LoopSource source) implements Stmt {}

    /**
     * A counted loop: {@code for (index = from; index < to; index += step)}, signed, in I32 or I64, with a positive step
     * and no overflow. The body assigns neither the index nor anything that the bounds read, and no jump leaves it. The
     * index is not read afterwards. The compiler derives these from {@link Loop}s, so a stored program has none.
     */
    record For(Var index, Expr from, Expr to, Expr step, List<Stmt> body, LoopSource source) implements Stmt {}

    /** Goes to the end of the enclosing {@link Block} or {@link Loop} with this label. */
    record Break(int label) implements Stmt {}

    /** Starts the next iteration of the enclosing {@link Loop} with this label. */
    record Continue(int label) implements Stmt {}

    /** Calls a {@link Expr.Symbol} that names a function or, outside kernels, any pointer to a function. */
    record Call(@Nullable Var result, Expr callee, List<Expr> arguments, Position position) implements Stmt {}

    /** Leaves the function, region or kernel. */
    record Return(@Nullable Expr value) implements Stmt {}

    /** Writes to the program's standard output as {@code printf} does. Kernels have none. */
    record Print(String format, List<Expr> arguments, Position position) implements Stmt {
        /** A format that begins so goes to standard error. It is no conversion of C's. */
        public static final String TO_ERRORS = "%!";
    }

    /** Stops the program with an error: a failed assertion, a throw, a call that no device can make. Kernels have none. */
    record Trap(String message, Position position) implements Stmt {
        /** Ends the message of a trap that stands for code which only the host can run. */
        public static final String UNAVAILABLE = " is not available in a compute region";
    }

    /** A reduction clause of the compute construct itself. It stands at the top level of a region, and does nothing. */
    record Reduces(Reduction reduction) implements Stmt {}

    /**
     * Waits for every thread of the group, or only of the {@code warp}, and makes their stores visible to each other. Only
     * kernels have these.
     */
    record Barrier(boolean warp) implements Stmt {
        public Barrier() {
            this(false);
        }
    }

    /**
     * Receives the {@code value} of the thread whose index is this one's xor {@code distance}. Every thread of the warp
     * takes part. Only kernels for a target with warps have these.
     */
    record Shuffle(Var target, Expr value, int distance) implements Stmt {}
}
