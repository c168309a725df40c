package org.accrun.frontend.elf;

/** What {@code libaccrun.so} must know of a linked file before there is a JVM. {@code module.h} explains each. */
public enum Trait {
    PROGRAM(1),
    DIRECTIVES(2),
    LEAKS(4),
    STARTS_LATE(8),
    STARTS_EARLY(16);

    final int bit;

    Trait(int bit) {
        this.bit = bit;
    }
}
