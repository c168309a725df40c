package org.accrun.compiler.interpret;

import org.accrun.compiler.ir.Stmt;

/** What the code of a program, unlike a kernel's, may ask of the world around it. */
public interface Surroundings {
    /** For code that asks for nothing. */
    Surroundings NONE = new Surroundings() {};

    default long addressOf(String symbol) {
        throw new IllegalStateException("no address is known for " + symbol);
    }

    /** The symbol of the function that a pointer leads to. */
    default String functionAt(long address) {
        throw new IllegalStateException("no function is known at 0x" + Long.toHexString(address));
    }

    default int deviceType() {
        throw new IllegalStateException("no device is known");
    }

    /** Takes the statement and the bits of its arguments. */
    default void print(Stmt.Print statement, long[] arguments) {
        throw new IllegalStateException("there is nowhere to print " + statement.format());
    }
}
