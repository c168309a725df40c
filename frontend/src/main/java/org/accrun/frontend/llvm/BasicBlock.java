package org.accrun.frontend.llvm;

import java.util.List;

/** A basic block, whose label is spelled as a branch to it spells it. */
public record BasicBlock(String label, List<Instruction> instructions) {
    public Instruction terminator() {
        return instructions.getLast();
    }
}
