package org.accrun.compiler.ir;

import java.util.List;
import java.util.function.UnaryOperator;
import org.accrun.compiler.diagnostic.Position;

/**
 * What a device compiles: a body that every thread of a one-dimensional grid of groups runs.
 *
 * <p>A kernel uses no global, no {@link Type#F80} and no indirect call, and does not allocate, print or trap: the
 * compiler has turned those into parameters, arrays and stores. Its functions take all they need as parameters.
 *
 * @param name letters, digits and underscores
 * @param position the source that it came from
 * @param groupSize the threads in each group
 */
public record Kernel(
        String name,
        Position position,
        List<Parameter> parameters,
        List<Array> arrays,
        int groupSize,
        List<Stmt> body,
        List<Function> functions) {
    public Kernel withCode(List<Stmt> newBody, List<Function> newFunctions) {
        return new Kernel(name, position, parameters, arrays, groupSize, newBody, newFunctions);
    }

    public Kernel withBody(List<Stmt> newBody) {
        return withCode(newBody, functions);
    }

    /** Changes the body, and that of each function. */
    public Kernel mapBodies(UnaryOperator<List<Stmt>> change) {
        return withCode(
                change.apply(body),
                functions.stream()
                        .map(function -> function.withBody(change.apply(function.body())))
                        .toList());
    }

    public Kernel withParameters(List<Parameter> newParameters) {
        return new Kernel(name, position, newParameters, arrays, groupSize, body, functions);
    }

    public Kernel withArrays(List<Array> newArrays) {
        return new Kernel(name, position, parameters, newArrays, groupSize, body, functions);
    }

    public Kernel withGroupSize(int size) {
        return new Kernel(name, position, parameters, arrays, size, body, functions);
    }

    /**
     * A parameter, which the body does not assign. The other components describe a pointer.
     *
     * @param alignment a power of two that divides the address
     * @param readOnly nothing is stored through it
     * @param unaliased memory that the kernel writes is reached either only through it, or never through it
     */
    public record Parameter(Var variable, int alignment, boolean readOnly, boolean unaliased) {
        public Parameter(Var variable) {
            this(variable, 1, false, false);
        }
    }

    /**
     * Storage of a fixed size, aligned to 16, with arbitrary contents.
     *
     * @param pointer holds its address; a {@link Type#PRIVATE_PTR} or a {@link Type#GROUP_PTR}
     */
    public record Array(Var pointer, int bytes) {}
}
