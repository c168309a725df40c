package org.accrun.runtime.data;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Row;

/** The {@code declare} directives at file scope, which hold on every device that is ever opened. */
public final class Declarations {
    private final List<Directive> directives = new CopyOnWriteArrayList<>();
    private final Set<Long> variables = ConcurrentHashMap.newKeySet();

    public void add(Directive directive) {
        for (Row row : directive.site().variables()) {
            if (row.clause() != Clause.DEVICEPTR) {
                variables.add(directive.address(row));
            }
        }
        directives.add(directive);
    }

    public boolean names(long variableAddress) {
        return !variables.isEmpty() && variables.contains(variableAddress);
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
