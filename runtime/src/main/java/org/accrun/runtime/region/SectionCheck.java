package org.accrun.runtime.region;

import java.util.List;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.data.Sizes;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Pieces;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.memory.Extent;

/** Finds a section that is longer than the allocation it starts in, before a driver copies it and fails without a word. */
public final class SectionCheck implements Pieces.Sink {
    private final HostProgram program;

    public SectionCheck(HostProgram program) {
        this.program = program;
    }

    /** Checks the variables that the directive may copy. */
    public void check(Directive directive) {
        List<Row> rows = directive.site().variables();
        for (int i = 0; i < rows.size(); i++) {
            Clause clause = rows.get(i).clause();
            if (clause.copiesIn()
                    || clause.copiesOut()
                    || clause == Clause.UPDATE_SELF
                    || clause == Clause.UPDATE_DEVICE) {
                Pieces.of(directive, rows.get(i), this);
            }
        }
    }

    @Override
    public void piece(Row row, Pieces.Role role, long start, long bytes, long base, long elementBytes, long holder) {
        if (bytes == 0 || role == Pieces.Role.RUN) {
            return;
        }
        Extent lent = program.allocations().loans().containing(start);
        Extent allocation = lent == null ? program.allocations().containing(start) : lent;
        if (allocation == null || start + bytes <= allocation.end()) {
            return;
        }
        Section section = new Section(row.text(), row.position(), start, bytes, base, elementBytes);
        String message = section + " reaches " + Sizes.inWords(section.end() - allocation.end()) + " past the end of "
                + (lent == null ? "its allocation" : "what the caller passed");
        String remedy = elementBytes == 0 || row.has(Row.Modifier.DESCRIBED)
                ? ""
                : ", which holds " + section.from(start, allocation.end()) + "; a section is written [first:length]";
        if (lent != null
                || program.pages()
                                .around(start, new Extent(start, section.end()))
                                .bytes()
                        < bytes) {
            throw Failure.program(
                    Diagnostic.error(row.position(), message + remedy).about(row.text()));
        }

        if (program.messages().isFirstAbout(row.position(), row.text())) {
            program.messages()
                    .tell(Diagnostic.warning(row.position(), message + remedy).about(row.text()));
        }
    }
}
