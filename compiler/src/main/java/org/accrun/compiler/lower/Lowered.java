package org.accrun.compiler.lower;

import java.util.List;
import java.util.function.Supplier;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * The kernels of a nest, and what their launch must provide and collect.
 *
 * @param condense folds the records of many groups into one; one group runs it
 * @param merge combines the threads' copies of reduced arrays; null if there are none
 * @param records the parameter of {@code condense}, and the variable of {@code collect}, that counts the records
 * @param threads the parameter of {@code merge} that counts the threads of {@code main}
 * @param collect what the host runs on the records that it has fetched
 */
public record Lowered(
        Part main,
        Supplier<Part> condense,
        @Nullable Part merge,
        Var records,
        Var threads,
        Results results,
        List<Stmt> collect,
        Messages messages,
        List<Workspace> workspaces) {
    /**
     * One kernel.
     *
     * @param arguments for each parameter, the variable whose value it takes: an input of the nest, or one named above
     */
    public record Part(Kernel kernel, List<Var> arguments) {}
}
