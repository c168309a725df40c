package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.accrun.frontend.llvm.BasicBlock;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmCode;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.Value;

/** Has one function compute the addresses of some globals on entry, where it used them as constants. */
final class ComputedAddresses {
    private final Set<String> moved;
    private final UnaryOperator<String> address;

    /** The instructions that the function begins with. */
    private final LlvmCode entry;

    private final Map<Value, Value> computed = new HashMap<>();

    private ComputedAddresses(Set<String> moved, UnaryOperator<String> address, LlvmCode entry) {
        this.moved = moved;
        this.address = address;
        this.entry = entry;
    }

    /** {@code address} gives the instruction for a global, and {@code prefix} begins the names of the results. */
    static LlvmFunction rewrite(
            LlvmFunction function, Set<String> moved, String prefix, UnaryOperator<String> address) {
        if (!function.refersTo(moved::contains)) {
            return function;
        }
        ComputedAddresses addresses = new ComputedAddresses(moved, address, function.newCode(prefix));
        addresses.entry.begin(function.blocks().getFirst().label());
        List<BasicBlock> blocks =
                new ArrayList<>(function.mapInstructions(instruction -> instruction.mapOperands(addresses::of))
                        .blocks());
        blocks.getFirst().instructions().forEach(addresses.entry::add);
        blocks.set(0, addresses.entry.current());
        return function.with(blocks);
    }

    private Value of(Value value) {
        if (!holdsMoved(value)) {
            return value;
        }
        Value known = computed.get(value);
        if (known == null) {
            known = value instanceof Value.Global(String name)
                    ? new Value.Local(value.type(), entry.let(address.apply(name)))
                    : entry.compute(value, this::of);
            computed.put(value, known);
        }
        return known;
    }

    private boolean holdsMoved(Value value) {
        return switch (value) {
            case Value.Global(String name) -> moved.contains(name);
            case Value.Computed(Instruction expression) ->
                expression.operands().stream().anyMatch(this::holdsMoved);
            case Value.Aggregate aggregate -> aggregate.members().stream().anyMatch(this::holdsMoved);
            default -> false;
        };
    }
}
