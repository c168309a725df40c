package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.List;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Value;

/** Adds functions that run before {@code main} to a module. */
final class Constructors {
    private static final String TABLE = "@llvm.global_ctors";

    private Constructors() {}

    /** Those of the program itself have priorities above 100. */
    static LlvmModule add(LlvmModule module, int priority, String function) {
        List<String> entries =
                new ArrayList<>(List.of("{i32, ptr, ptr} {i32 " + priority + ", ptr " + function + ", ptr null}"));
        if (module.global(TABLE).map(LlvmGlobal::value).orElse(null) instanceof Value.Aggregate old) {
            old.members().forEach(entry -> entries.add(entry.typed()));
        }
        return module.with(TABLE + " = appending global [" + entries.size() + " x {i32, ptr, ptr}] ["
                + String.join(", ", entries) + "]");
    }
}
