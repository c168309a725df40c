package org.accrun.frontend.lift;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.frontend.llvm.BasicBlock;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.Metadata;
import org.accrun.frontend.llvm.Value;

/** The user's variables behind a function's SSA values, from its debug records. The first record of a value counts. */
final class Declarations {
    private final Map<String, Metadata> held = new HashMap<>();
    private final Map<String, Metadata> stored = new HashMap<>();

    Declarations(List<BasicBlock> blocks) {
        for (BasicBlock block : blocks) {
            for (Instruction instruction : block.instructions()) {
                if (instruction.opcode().startsWith("#")
                        && instruction.about().exists()
                        && !instruction.about().text("name").startsWith("__")
                        && instruction.operand(0) instanceof Value.Local local) {
                    (instruction.is("#dbg_declare") ? stored : held).putIfAbsent(local.name(), instruction.about());
                }
            }
        }
    }

    /** The variable that has this value. */
    Metadata holding(String value) {
        return held.getOrDefault(value, Metadata.NONE);
    }

    /** The variable that lies at this address. */
    Metadata at(String address) {
        return stored.getOrDefault(address, Metadata.NONE);
    }

    String name(String value) {
        return stored.getOrDefault(value, holding(value)).text("name");
    }
}
