package org.accrun.frontend.lift;

import java.util.HashMap;
import java.util.Map;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.LlvmType.Primitive;
import org.accrun.frontend.llvm.Value;

/**
 * Follows a function's pointers back to the variables that they come from. Where a pointer was loaded says more than
 * the local that holds it: that is the name which data clauses use.
 */
final class Places {
    private final LlvmModule module;
    private final Declarations declarations;
    private final Map<String, Place> derived = new HashMap<>();

    Places(LlvmModule module, Declarations declarations) {
        this.module = module;
        this.declarations = declarations;
    }

    /** Takes note of an instruction, which comes after those that dominate it. */
    void follow(Instruction instruction) {
        if (instruction.type().equals(Primitive.POINTER)
                && !instruction.result().isEmpty()) {
            Place place = derive(instruction);
            if (!place.name().isEmpty()) {
                derived.put(instruction.result(), place);
            }
        }
    }

    Place of(Value pointer) {
        return switch (pointer) {
            case Value.Local(LlvmType _, String name) -> derived.containsKey(name) ? derived.get(name) : declared(name);
            case Value.Global(String name) ->
                module.global(name).map(global -> Place.of(global.variable())).orElse(Place.UNKNOWN);
            case Value.Computed(Instruction instruction) -> derive(instruction);
            default -> Place.UNKNOWN;
        };
    }

    private Place declared(String name) {
        return declarations.at(name).exists()
                ? Place.of(declarations.at(name))
                : Place.of(declarations.holding(name)).pointee();
    }

    private Place derive(Instruction instruction) {
        return switch (instruction.opcode()) {
            case "getelementptr" -> {
                Subscripts subscripts = Subscripts.of(instruction);
                Place base = of(instruction.operand(0));
                boolean subscripted = !subscripts.terms().isEmpty()
                        && subscripts.terms().getFirst().stride() == base.type().bytes();
                // A class whose constructors are in another file has no members in this one's debug information.
                yield base.elementBytes() == 0
                        ? new Place(
                                base.name(),
                                base.type(),
                                0,
                                false,
                                instruction.subject().bytes(),
                                0)
                        : base.plus(subscripts.constant(), subscripted);
            }
            case "load" -> of(instruction.operand(0)).scalar().pointee();
            case "phi", "select" ->
                declarations.holding(instruction.result()).exists()
                        ? Place.UNKNOWN
                        : instruction.operands().stream()
                                .map(this::of)
                                .filter(place -> !place.name().isEmpty())
                                .findFirst()
                                .orElse(Place.UNKNOWN);
            default -> Place.UNKNOWN;
        };
    }
}
