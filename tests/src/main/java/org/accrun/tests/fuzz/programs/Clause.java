package org.accrun.tests.fuzz.programs;

import java.util.Locale;

/** What a data clause copies when it creates a section, and when it removes one. */
enum Clause {
    COPY,
    COPYIN,
    COPYOUT,
    CREATE,
    PRESENT,
    DELETE,
    /** The data is in no clause. */
    NONE;

    /** A clause with its argument. */
    record Item(Clause clause, Span span) {}

    Item of(Span span) {
        return new Item(this, span);
    }

    boolean copiesIn() {
        return this == COPY || this == COPYIN;
    }

    boolean copiesOut() {
        return this == COPY || this == COPYOUT;
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
