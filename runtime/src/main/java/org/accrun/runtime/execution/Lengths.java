package org.accrun.runtime.execution;

import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.selection.Controls;

/** To the specification {@code a[n]} is one element, and to PGI it was {@code a[0:n]}. That is meant where there is no such element. */
final class Lengths {
    private final Run run;
    private final Controls controls;

    Lengths(Run run, Controls controls) {
        this.run = run;
        this.controls = controls;
    }

    /** Leaves the directive with one reading of each such variable. */
    void choose(Directive directive) {
        if (directive.site().hasModifier(Row.Modifier.LENGTH)) {
            directive.choose(row -> directive.isEnabled() && hasNoElement(directive, row) && tell(row));
        }
    }

    private boolean hasNoElement(Directive directive, Row section) {
        long base = directive.address(section) == 0 ? 0 : directive.base(section);
        long element = base + directive.firstDimensionBytes(section);
        if (base == 0 || element <= base) {
            return false;
        }
        Extent allocation = directive.isPointer(section) || directive.bytes(section) == 0
                ? run.program().allocations().containing(base)
                : new Extent(base, base + directive.bytes(section));
        if (allocation != null && element >= allocation.end()) {
            return true;
        }
        Site.Kind kind = directive.site().kind();
        boolean wantsPresent =
                kind == Site.Kind.UPDATE || kind == Site.Kind.EXIT_DATA || section.clause() == Clause.PRESENT;
        if (!wantsPresent
                || !(controls.currentIfChosen() instanceof DataEnvironment device)
                || !(device.ifOpen() instanceof DeviceMemory memory)) {
            return false;
        }
        synchronized (device) {
            return memory.present().host().containing(base) instanceof Mapping mapping && mapping.end() == element;
        }
    }

    private boolean tell(Row section) {
        if (run.messages().isStrict()) {
            run.messages()
                    .beyondSpecification(
                            section.position(),
                            section.text(),
                            "this names one element of " + section.text() + ", which is not there; write [0:length]");
        } else if (run.messages().isFirstAbout(Position.UNKNOWN, "[length]")) {
            run.messages()
                    .tell(Diagnostic.note(
                                    section.position(),
                                    "this element of " + section.text()
                                            + " is not there, so accrun reads the subscript as PGI did, as the length of a section from 0, here and wherever else that holds")
                            .about(section.text()));
        }
        return true;
    }
}
