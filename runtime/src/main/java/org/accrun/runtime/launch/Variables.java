package org.accrun.runtime.launch;

import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/** The variables of the frame that a step reads, and those that it assigns. */
record Variables(BitSet read, BitSet assigned) {
    static Variables of(List<Stmt> body) {
        return of(Trees.read(body), Trees.assigned(body));
    }

    static Variables of(Collection<Var> read, Collection<Var> assigned) {
        Variables variables = new Variables(new BitSet(), new BitSet());
        read.forEach(variable -> variables.read.set(variable.id()));
        assigned.forEach(variable -> variables.assigned.set(variable.id()));
        return variables;
    }

    /** Whether the order of the two matters. */
    boolean conflictWith(Variables other) {
        return assigned.intersects(other.read)
                || assigned.intersects(other.assigned)
                || read.intersects(other.assigned);
    }

    void add(Variables other) {
        read.or(other.read);
        assigned.or(other.assigned);
    }

    void clear() {
        read.clear();
        assigned.clear();
    }
}
