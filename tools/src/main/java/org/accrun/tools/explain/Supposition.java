package org.accrun.tools.explain;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Values that stand in for those of a launch.
 *
 * @param size the value of each integer that {@code named} does not hold
 */
record Supposition(long size, Map<String, Long> named) {
    private static final int HALO = 16;

    /** A Fortran array is supposed to have room for a halo around loops of that size. */
    long of(String variable) {
        return named.getOrDefault(variable, variable.startsWith("size(") ? size + HALO : size);
    }

    /** These leave room for a halo too, as the length of a row does beside a loop over its inside. */
    Supposition roomier(Collection<String> variables) {
        Map<String, Long> changed = new HashMap<>(named);
        variables.forEach(variable -> changed.putIfAbsent(variable, size + HALO));
        return new Supposition(size, changed);
    }

    Supposition with(String variable, long value) {
        Map<String, Long> changed = new HashMap<>(named);
        changed.put(variable, value);
        return new Supposition(size, changed);
    }

    String describe(Collection<String> variables) {
        return variables.stream().map(name -> name + " = " + of(name)).collect(Collectors.joining(", "));
    }
}
