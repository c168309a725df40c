package org.accrun.runtime.data;

import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;

/** The messages for data that is not on the device as a clause needs it. */
public final class DataErrors {
    private DataErrors() {}

    public static Failure notPresent(Section wanted) {
        String remedy = wanted.isFromRoutine()
                ? "acc_copyin or acc_create"
                : "a `data` construct or `enter data copyin(" + wanted + ")`";
        return Failure.program(
                error(wanted, wanted + " is not present on the device; put it there first with " + remedy));
    }

    static Failure partlyPresent(Section wanted, Mapping present) {
        Section there = present.section();
        Section both = there.from(Math.min(wanted.start(), there.start()), Math.max(wanted.end(), there.end()));
        String advice = there.isFromRoutine() || there.elementBytes() == 0
                ? ""
                : "; map " + both + " here, or remove it before the other is mapped";
        return withNote(
                error(wanted, wanted + " is only partly present: " + there + " is on the device"),
                there,
                there + " was mapped here" + advice);
    }

    static Failure alreadyMapped(Section wanted, Mapping present) {
        return withNote(
                error(wanted, wanted + " overlaps " + present.section() + ", which is mapped already"),
                present.section(),
                "mapped here");
    }

    /** Adds a note at the clause that mapped a section, if a clause did. */
    public static Failure withNote(Diagnostic error, Section mapped, String note) {
        boolean oneElement = mapped.layout() != null && mapped.bytes() == mapped.elementBytes();
        String dialect = oneElement
                ? " (a subscript alone is one element; -gpu=implicitsections reads a(n) as a(1:n), as PGI did)"
                : "";
        return mapped.isFromRoutine()
                ? Failure.program(error)
                : Failure.program(
                        error,
                        Diagnostic.note(mapped.position(), note + dialect).about(mapped.name()));
    }

    private static Diagnostic error(Section about, String message) {
        return Diagnostic.error(about.position(), message).about(about.name());
    }
}
