package org.accrun.runtime.data;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Row;

/** The {@code declare} directives at file scope, which hold on every device that is ever opened. */
public final class Declarations {
    private final List<Directive> directives = new CopyOnWriteArrayList<>();

    /** The end of each variable, by its start. One may be a common block, which holds others. */
    private final NavigableMap<Long, Long> variables = new ConcurrentSkipListMap<>();

    public void add(Directive directive) {
        for (Row row : directive.site().variables()) {
            if (row.clause() != Clause.DEVICEPTR) {
                variables.merge(
                        directive.address(row),
                        directive.address(row)
                                + Math.max(
                                        1, Notation.of(row.position()) == Notation.FORTRAN ? directive.bytes(row) : 0),
                        Math::max);
            }
        }
        directives.add(directive);
    }

    public boolean names(long variableAddress) {
        return variables.floorEntry(variableAddress) instanceof Map.Entry<Long, Long> below
                && variableAddress < below.getValue();
    }

    public boolean isEmpty() {
        return directives.isEmpty();
    }

    public int count() {
        return directives.size();
    }

    Directive get(int index) {
        return directives.get(index);
    }
}
