package org.accrun.runtime.directive;

import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;

/** Cuts the variable of a row into contiguous pieces of host memory, following the pointers of a section such as {@code m[0:r][0:c]}. */
public final class Pieces {
    /** What a piece is to its section. */
    public enum Role {
        /** Data that is contiguous. */
        DATA,
        /** Pointers that a later dimension follows. The host's are never overwritten with the device's. */
        POINTERS,
        /** The span of a section with gaps. It takes the device memory; the runs that follow it are what is copied. */
        SPAN,
        RUN;

        /** Whether the copies that a clause asks for apply to the piece. */
        public boolean holdsData() {
            return this == DATA || this == RUN;
        }
    }

    /** Receives the pieces. */
    public interface Sink {
        /**
         * Takes one piece, which may be empty.
         *
         * @param base where element 0 lies of the array that the piece is part of
         * @param elementBytes the size of that array's elements, or 0 for a variable without a section
         * @param holder the address of the pointer that leads to {@code base}, or 0
         */
        void piece(Row row, Role role, long start, long bytes, long base, long elementBytes, long holder);
    }

    /** More than any address space holds, and too little to overflow. */
    public static final long LIMIT = 1L << 57;

    private Pieces() {}

    public static void of(Directive directive, Row row, Sink sink) {
        long address = directive.address(row);
        if (row.dimensions() == 0) {
            sink.piece(row, Role.DATA, address, address == 0 ? 0 : directive.bytes(row), address, 0, 0);
        } else if (row.has(Row.Modifier.DESCRIBED)) {
            StridedPieces.of(directive, row, sink);
        } else {
            array(directive, row, 0, directive.base(row), directive.isPointer(row) ? address : 0, sink);
        }
    }

    /** The dimensions from {@code first} on that lie in one array, up to one whose elements are pointers. */
    private static void array(Directive directive, Row row, int first, long base, long holder, Sink sink) {
        long start = base;
        long span = 0;
        long elements = 1;
        int last = first - 1;
        do {
            last++;
            long length = length(directive, row, last);
            start += directive.lower(row, last) * directive.elementBytes(row, last);
            span += (length - 1) * directive.elementBytes(row, last);
            elements *= length;
        } while (last + 1 < row.dimensions() && !directive.hasPointerElements(row, last));
        long element = directive.elementBytes(row, last);
        span = elements == 0 || base == 0 ? 0 : span + element;
        boolean leaf = last + 1 == row.dimensions();
        boolean gaps = span > elements * element;
        Role role = !leaf ? Role.POINTERS : gaps ? Role.SPAN : Role.DATA;
        sink.piece(row, role, start, span, base, directive.elementBytes(row, first), holder);
        if (span > 0 && role != Role.DATA) {
            elements(directive, row, first, last, base, sink);
        }
    }

    private static void elements(Directive directive, Row row, int dimension, int last, long base, Sink sink) {
        long element = directive.elementBytes(row, dimension);
        long start = base + directive.lower(row, dimension) * element;
        long length = length(directive, row, dimension);
        if (dimension + 1 == row.dimensions()) {
            sink.piece(row, Role.RUN, start, length * element, base, element, 0);
            return;
        }
        for (long i = 0; i < length; i++) {
            long address = start + i * element;
            if (dimension < last) {
                elements(directive, row, dimension + 1, last, address, sink);
            } else {
                array(directive, row, dimension + 1, directive.word(address), address, sink);
            }
        }
    }

    private static long length(Directive directive, Row row, int dimension) {
        long lower = directive.lower(row, dimension);
        long length = directive.length(row, dimension);
        long element = Math.max(1, directive.elementBytes(row, dimension));
        if (length == Directive.REST) {
            boolean pointer =
                    dimension == 0 ? directive.isPointer(row) : directive.hasPointerElements(row, dimension - 1);
            long arrayBytes = dimension == 0 ? directive.bytes(row) : directive.elementBytes(row, dimension - 1);
            if (pointer || arrayBytes == 0) {
                throw wrong(
                        row,
                        "the size of " + row.text() + " is not known here, so its section needs a length, as in "
                                + row.text() + "[" + lower + ":n]");
            }
            length = arrayBytes / element - lower;
        }
        if (length < 0 || length > LIMIT / element) {
            throw wrong(
                    row,
                    "the section of " + row.text() + " has the length " + length
                            + "; a section is written [first:length]");
        }
        return length;
    }

    private static Failure wrong(Row row, String message) {
        return Failure.program(Diagnostic.error(row.position(), message).about(row.text()));
    }
}
