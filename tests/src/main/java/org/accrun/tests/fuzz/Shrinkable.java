package org.accrun.tests.fuzz;

import java.util.Set;

/** Generated code whose parts are numbered from 0, and can be left out. */
public interface Shrinkable<T> {
    /** How many parts it had at first. */
    int parts();

    Set<Integer> omitted();

    String text();

    /** It has the same text if the parts are gone already, or cannot go. */
    T without(Set<Integer> more);
}
