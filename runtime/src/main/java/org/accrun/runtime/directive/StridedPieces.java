package org.accrun.runtime.directive;

import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;

/** The pieces of a section of a Fortran array, whose strides may be of any size and sign. Its last dimension is one element. */
final class StridedPieces {
    private StridedPieces() {}

    static void of(Directive directive, Row row, Pieces.Sink sink) {
        int rank = row.dimensions() - 1;
        long base = directive.base(row);
        long element = directive.elementBytes(row, rank);
        long start = base;
        long span = base == 0 ? 0 : element;
        long run = element;
        int apart = 0;
        for (int d = rank - 1; d >= 0 && span > 0; d--) {
            long length = directive.length(row, d);
            long stride = directive.elementBytes(row, d);
            if (length > Pieces.LIMIT / Math.max(1, Math.abs(stride))) {
                throw Failure.program(
                        Diagnostic.error(row.position(), "the section of " + row.text() + " has the length " + length)
                                .about(row.text()));
            }
            start += directive.lower(row, d) * stride + Math.min(0, (length - 1) * stride);
            span = length == 0 ? 0 : span + (length - 1) * Math.abs(stride);
            if (apart == 0 && (length == 1 || Math.abs(stride) == run)) {
                run *= length;
            } else if (apart == 0) {
                apart = d + 1;
            }
        }
        boolean gaps = span > 0 && apart > 0;
        sink.piece(
                row,
                gaps ? Pieces.Role.SPAN : Pieces.Role.DATA,
                span == 0 ? base : start,
                span,
                base,
                element,
                directive.isPointer(row) ? directive.address(row) : 0);
        if (gaps) {
            runs(directive, row, 0, apart, start, run, sink);
        }
    }

    /** The runs of so many bytes that the dimensions before {@code apart} step through. */
    private static void runs(
            Directive directive, Row row, int dimension, int apart, long start, long run, Pieces.Sink sink) {
        if (dimension == apart) {
            sink.piece(
                    row,
                    Pieces.Role.RUN,
                    start,
                    run,
                    directive.base(row),
                    directive.elementBytes(row, row.dimensions() - 1),
                    0);
            return;
        }
        for (long i = 0; i < directive.length(row, dimension); i++) {
            runs(
                    directive,
                    row,
                    dimension + 1,
                    apart,
                    start + i * Math.abs(directive.elementBytes(row, dimension)),
                    run,
                    sink);
        }
    }
}
