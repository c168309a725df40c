package org.accrun.runtime.directive;

import java.util.Set;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.report.Traffic;

/**
 * One clause of a site, or one item of a clause's list.
 *
 * @param first the index of its first value
 * @param text the variable without its section, or the names of {@code device_type}
 * @param traffic where its transfers are counted
 */
public record Row(
        Clause clause, Set<Modifier> modifiers, Position position, int first, int count, String text, Traffic traffic) {
    static final int HEADER_VALUES = 3;
    static final int DIMENSION_VALUES = 4;

    /** The modifiers of data clauses. */
    public enum Modifier {
        ZERO,
        READONLY,
        ALWAYS,
        ALWAYSIN,
        ALWAYSOUT,
        CAPTURE,
        /** It is another reading of the row before. */
        LENGTH,
        /** It is a Fortran array, with strides and declared bounds, or a descriptor. */
        DESCRIBED,
        /** The variable's life is over, so it stands for whatever is mapped of it. */
        ENDED
    }

    public boolean has(Modifier modifier) {
        return modifiers.contains(modifier);
    }

    public int dimensions() {
        return (count - HEADER_VALUES) / DIMENSION_VALUES;
    }

    /** Whether its text is the name, perhaps with a qualifier. */
    public boolean isName(String variable) {
        return text.equals(variable) || text.endsWith("::" + variable);
    }

    /** Whether its text is the variable or a part of it, as {@code grid->cell} is of {@code grid}. */
    public boolean startsWith(String variable) {
        int start = 0;
        while (start < text.length() && !Character.isJavaIdentifierPart(text.charAt(start))) {
            start++;
        }
        int end = start + variable.length();
        return text.startsWith(variable, start)
                && (end == text.length() || !Character.isJavaIdentifierPart(text.charAt(end)));
    }
}
