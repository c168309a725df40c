package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.List;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Value;

/** What a {@code getelementptr} adds to its pointer: a constant number of bytes, and multiples of its other indices. */
record Subscripts(long constant, List<Term> terms) {
    record Term(Value index, long stride) {}

    static Subscripts of(Instruction instruction) {
        LlvmType type = new LlvmType.Sequence(0, instruction.subject(), false);
        long constant = 0;
        List<Term> terms = new ArrayList<>();
        for (Value index : instruction.arguments()) {
            if (index instanceof Value.Int known) {
                constant += type.offsetOf(known.value());
                type = type.member(known.value());
            } else {
                type = type.member(0);
                terms.add(new Term(index, type.bytes()));
            }
        }
        return new Subscripts(constant, terms);
    }
}
