package org.accrun.compiler.pass;

import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;

/** A transformation that keeps the meaning of a body. */
@FunctionalInterface
public interface Pass {
    /**
     * Returns the transformed body.
     *
     * @param results the variables that are read after the body
     */
    List<Stmt> run(List<Stmt> body, Set<Var> results, Names names);
}
