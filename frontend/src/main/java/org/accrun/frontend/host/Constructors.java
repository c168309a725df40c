package org.accrun.frontend.host;

import java.util.Optional;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;

/** Adds functions that run before {@code main} to a module. */
final class Constructors {
    private static final String TABLE = "@llvm.global_ctors";
    private static final String ENTRY = "{ i32, ptr, ptr }";

    private Constructors() {}

    /** Gives a global's line, or nothing for the table of constructors, which {@link #table} replaces. */
    static String withoutTable(LlvmGlobal global, String line) {
        return global.name().equals(TABLE) ? "" : line;
    }

    /** The module's table with one more function. Those of the program itself have priorities above 100. */
    static String table(LlvmModule module, int priority, String function) {
        Optional<LlvmGlobal> old =
                module.global(TABLE).filter(table -> table.initializer().startsWith("[{"));
        long count =
                1 + old.map(table -> ((LlvmType.Sequence) table.type()).count()).orElse(0L);
        return TABLE + " = appending global [" + count + " x " + ENTRY + "] [" + ENTRY + " { i32 " + priority + ", ptr "
                + function + ", ptr null }"
                + old.map(table -> ", " + table.initializer().substring(1)).orElse("]") + "\n";
    }
}
