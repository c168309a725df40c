package org.accrun.frontend.checks;

import java.util.List;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.Value;

/** What the checks of a module must know of the program around it. */
interface Host {
    /** What a call of a function by its name does. */
    List<Effect> effects(String function, Instruction call);

    /** What a call through a pointer does. */
    List<Effect> effectsThroughPointer(Instruction call);

    /** Adds the code that tells whether a callee is without checks, and gives its result. */
    String isForeign(Value callee, Instruction call, CheckCode code);

    /** Whether the runtime may watch a global. */
    boolean mayWatch(LlvmGlobal global);

    /** How {@code __accrun_check} is called. */
    String checkConvention();

    /** Whether a short access first looks at the marks' summary itself, which pays in machine code. */
    boolean readsSummary();

    /** Whether code without checks may come to hold any of the program's pointers. */
    boolean meetsNativeCode();

    /** What ends a branch that is seldom taken. */
    String unlikely();
}
