package org.accrun.language.bytecode;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A function of host code, in SSA form. A block's index is its place in the list.
 *
 * @param result null for none
 * @param variables how many there are
 * @param place as {@link HotMethods#place} gives it
 */
public record Routine(
        String name,
        String place,
        @Nullable ValueType result,
        List<Parameter> parameters,
        boolean variadic,
        List<Block> blocks,
        int variables) {
    /** If {@code copy} is not null, the argument points at a struct, of which the routine makes its own copy there. */
    public record Parameter(Operand.Variable variable, Operation.@Nullable Allocate copy) {}

    public record Block(int index, List<Step> steps, List<Integer> successors) {}

    public record Step(Operation operation, Operand.@Nullable Variable result, List<Operand> operands) {
        Operand operand(int index) {
            return operands.get(index);
        }

        /** That of the result, where there is one. */
        ValueType type() {
            return Objects.requireNonNull(result).type();
        }
    }
}
