package org.accrun.runtime.data;

import java.util.Objects;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Layout;
import org.accrun.runtime.directive.Pieces;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/** A contiguous part of a clause's variable, and what the clause did with it. It is reused from one execution to the next. */
final class Piece {
    Row row;
    Directive directive;
    Pieces.Role role = Pieces.Role.DATA;
    long start;
    long bytes;
    long base;
    long elementBytes;
    long holder;

    @Nullable
    Mapping mapping;

    boolean attached;

    /** Its new mapping already holds the host's bytes. */
    boolean filled;

    @Nullable
    Terms terms;

    Piece(Directive directive, Row row) {
        this.directive = directive;
        this.row = row;
    }

    long end() {
        return start + bytes;
    }

    Extent extent() {
        return new Extent(start, end());
    }

    Terms terms() {
        return Objects.requireNonNull(terms);
    }

    Clause clause() {
        return row.clause();
    }

    /** Whether the piece stands for its mapping in the reference counts. */
    boolean isCounted() {
        return role != Pieces.Role.RUN && bytes > 0;
    }

    /** Whether the clause's copies apply to it. */
    boolean isCopied() {
        return role.holdsData() && bytes > 0;
    }

    /** The size of the Fortran descriptor that its holder begins, or else that of a pointer. */
    long holderBytes() {
        return row.has(Row.Modifier.DESCRIBED) ? directive.bytes(row) : Long.BYTES;
    }

    Section section() {
        return new Section(row.text(), row.position(), start, bytes, base, elementBytes, Layout.of(directive, row));
    }
}
