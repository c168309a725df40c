package org.accrun.tests.fuzz;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** C's arithmetic types, in the order of the usual conversions. */
enum CType {
    SCHAR("signed char", 0x1p7),
    UCHAR("unsigned char", 0x1p8),
    SHORT("short", 0x1p15),
    USHORT("unsigned short", 0x1p16),
    INT("int", 1000),
    UINT("unsigned", 0x1p32),
    LONG("long", 0x1p63),
    ULONG("unsigned long", 0x1p64),
    FLOAT("float", 20),
    DOUBLE("double", 20);

    static final List<CType> WIDE = List.of(INT, UINT, LONG, ULONG, FLOAT, DOUBLE);
    /** With the usual ones more often. */
    static final List<CType> ANY = Stream.of(List.of(values()), WIDE, List.of(INT, UINT, FLOAT, DOUBLE))
            .flatMap(List::stream)
            .toList();

    final String text;
    /** No variable of the type holds more, which leaves an int or a float room to compute in. */
    final double limit;

    CType(String text, double limit) {
        this.text = text;
        this.limit = limit;
    }

    boolean isFloat() {
        return this == FLOAT || this == DOUBLE;
    }

    boolean wraps() {
        return this == UINT || this == ULONG;
    }

    CType with(CType other) {
        return Collections.max(List.of(INT, this, other));
    }

    /** Arithmetic in this type is exact and defined below this size. */
    double capacity() {
        return isFloat() ? 0x1p24 : this == INT ? 0x1p31 : limit;
    }

    CType unsigned() {
        return compareTo(LONG) < 0 ? UINT : ULONG;
    }
}
