package org.accrun.compiler.diagnostic;

import org.jspecify.annotations.Nullable;

/**
 * A place in the user's source. A line or column of 0 is unknown.
 *
 * @param inlinedAt the call through which this place was reached, when it lies in an inlined function
 */
public record Position(
        String file, int line, int column, @Nullable Position inlinedAt) {
    public static final Position UNKNOWN = new Position("", 0, 0);

    public Position(String file, int line, int column) {
        this(file, line, column, null);
    }

    /** This place as reached through {@code call}. */
    public Position calledFrom(Position call) {
        return new Position(file, line, column, inlinedAt == null ? call : inlinedAt.calledFrom(call));
    }

    /** The innermost place of the chain of calls that is not in a system header: the line that the user wrote. */
    public Position inUserCode() {
        boolean foreign =
                line == 0 || file.startsWith("/usr/") || file.contains("/include/c++/") || file.startsWith("<");
        return foreign && inlinedAt != null ? inlinedAt.inUserCode() : this;
    }

    @Override
    public String toString() {
        return file + (line > 0 ? ":" + line : "") + (line > 0 && column > 0 ? ":" + column : "");
    }
}
