package org.accrun.tests;

/** How a test program's host code runs. */
public enum TestHost {
    /** {@code accrun FILE}. */
    SULONG,

    /** The same, with all that can be JVM bytecode made that at once. */
    BYTECODE,

    /** A program from {@code accrun cc}. */
    NATIVE;

    boolean isNamedBy(String word) {
        return word.equals(this == NATIVE ? "native" : "sulong");
    }
}
