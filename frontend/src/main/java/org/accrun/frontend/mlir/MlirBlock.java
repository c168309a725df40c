package org.accrun.frontend.mlir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A basic block. A region is a list of these, the entry first. */
public final class MlirBlock {
    private final List<SsaValue> arguments = new ArrayList<>();
    private final List<Operation> operations = new ArrayList<>();

    public List<SsaValue> arguments() {
        return arguments;
    }

    public List<Operation> operations() {
        return operations;
    }

    public SsaValue addArgument(FirType type) {
        arguments.add(new SsaValue(type, null));
        return arguments.getLast();
    }

    /** Puts what the function gives in the place of each operation, in order. */
    public void rewrite(Function<Operation, List<Operation>> replacement) {
        List<Operation> old = List.copyOf(operations);
        List<Operation> changed = new ArrayList<>();
        old.forEach(operation -> changed.addAll(replacement.apply(operation)));
        operations.clear();
        operations.addAll(changed);
    }
}
