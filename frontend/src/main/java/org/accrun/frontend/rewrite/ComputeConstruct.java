package org.accrun.frontend.rewrite;

import java.util.Locale;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Region;
import org.accrun.frontend.directive.Directive;

/** A compute construct: its data region, and inside that a block which clang outlines. */
final class ComputeConstruct {
    private ComputeConstruct() {}

    @SuppressWarnings("EnumOrdinal") // The lifter reads the marker in the same compilation; it is never stored.
    static void rewrite(TranslationUnit unit, int pragma, int end, Directive directive, Region.Construct construct) {
        Position position = directive.position();
        unit.edits()
                .enclose(
                        pragma,
                        end,
                        DataDirectives.begin(unit, construct.name().toLowerCase(Locale.ROOT), directive, pragma, end));
        Code region = new Code(unit);
        region.add("__accrun_region(" + construct.ordinal() + ", " + Code.literal(Code.bytesOf(position.file())) + ", "
                + position.line() + ", " + position.column() + ");");
        if (!directive.kind().hasLoop()) {
            ReductionClauses.mark(region, 0, directive);
        }
        unit.edits().insertAfter(pragma, Code.moveTo(position.line(), position.column()) + "_Pragma(\"omp parallel\")");
        unit.edits().enclose(pragma, end, region);
        if (directive.kind().hasLoop()) {
            new LoopConstruct(unit, pragma, directive).rewrite();
        } else {
            AssignedReductions.rewrite(unit, pragma, end, directive);
        }
    }
}
