package org.accrun.language.bytecode;

import java.util.ArrayList;
import java.util.List;

/** Makes a {@link Operation.Pick} of each way to take a struct or a vector apart, which is the first operand. */
public final class Picks {
    private Picks() {}

    public static Operation whole(List<Operand> operands) {
        return new Operation.Pick(range(0, operands.getFirst().type().parts().size()));
    }

    /** {@code path} leads through nested members. */
    public static Operation member(List<Operand> operands, List<Long> path) {
        ValueType type = operands.getFirst().type();
        int first = 0;
        for (long index : path) {
            first += partsBefore(type, index);
            type = members(type).get((int) index);
        }
        return new Operation.Pick(range(first, type.parts().size()));
    }

    /** The second operand takes the place of a member. */
    public static Operation replacing(List<Operand> operands, long index) {
        ValueType type = operands.getFirst().type();
        int first = partsBefore(type, index);
        int count = type.parts().size();
        if (members(type).get((int) index).parts().size()
                != operands.get(1).type().parts().size()) {
            throw new Declined("a nested member");
        }
        List<Integer> parts = range(0, count);
        for (int i = 0; i < operands.get(1).type().parts().size(); i++) {
            parts.set(first + i, count + i);
        }
        return new Operation.Pick(parts);
    }

    public static Operation shuffle(Operand mask) {
        List<Integer> parts = new ArrayList<>();
        for (int i = 0; i < mask.type().parts().size(); i++) {
            parts.add(
                    mask instanceof Operand.Members elements
                            ? (int) index(elements.members().get(i))
                            : 0);
        }
        return new Operation.Pick(parts);
    }

    public static long index(Operand operand) {
        if (operand instanceof Operand.Literal literal) {
            return literal.part(0);
        }
        throw new Declined("a variable index into a vector");
    }

    private static int partsBefore(ValueType type, long index) {
        if (index < 0 || index >= members(type).size()) {
            throw new Declined("an index outside a vector");
        }
        int count = 0;
        for (ValueType member : members(type).subList(0, (int) index)) {
            count += member.parts().size();
        }
        return count;
    }

    private static List<ValueType> members(ValueType type) {
        if (type instanceof ValueType.Compound compound) {
            return compound.members();
        }
        throw new Declined(type);
    }

    private static List<Integer> range(int first, int count) {
        List<Integer> parts = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            parts.add(first + i);
        }
        return parts;
    }
}
