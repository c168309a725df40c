package org.accrun.frontend.directive;

import java.util.List;
import org.accrun.compiler.diagnostic.Position;
import org.jspecify.annotations.Nullable;

/**
 * One item of a variable list: {@code n}, {@code grid->cell[i].mass} or {@code a[0:n][0:m]}.
 *
 * @param base what precedes the first range
 * @param ranges outermost first; empty when the item is not a section
 * @param declaredLength whether the first length is not the clause's, but that of an array parameter's declaration
 */
public record Variable(Expression written, Expression base, List<Range> ranges, boolean declaredLength) {
    public Variable(Expression written, Expression base, List<Range> ranges) {
        this(written, base, ranges, false);
    }

    /** {@code [lower:length]}. A subscript that follows a range is a range of one element. */
    public record Range(
            @Nullable Expression lower, @Nullable Expression length) {}

    public Position position() {
        return written.position();
    }
}
