package org.accrun.compiler.analysis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An integer that is not known at the launch: a loop's index, or a value that the analysis cannot follow.
 *
 * @param scope the loop that it is the index of, or else the innermost one in which it is computed
 * @param facts forms that are not negative; the list is completed once the unknown exists, since they mention it
 */
record Unknown(int id, @Nullable LoopScope scope, boolean isIndex, Interval range, List<Linear> facts)
        implements Comparable<Unknown> {
    @Override
    public int compareTo(Unknown other) {
        return Integer.compare(id, other.id);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Unknown that && id == that.id;
    }

    @Override
    public int hashCode() {
        return id;
    }

    @Override
    public String toString() {
        return "u" + id;
    }
}
