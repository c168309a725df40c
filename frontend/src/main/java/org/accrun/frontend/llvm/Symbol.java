package org.accrun.frontend.llvm;

import java.util.Map;

/** A function or a global. */
public sealed interface Symbol extends Entry permits LlvmFunction, LlvmGlobal {
    /** Its name as it is spelled. */
    String name();

    Keywords keywords();

    /** Whether the module has its code or its value. */
    boolean isDefined();

    /** Whether it belongs to a group of which the linker keeps one copy. */
    boolean isInComdat();

    /** Whether no other file can name it. */
    default boolean isLocal() {
        return keywords().hasAny("internal", "private");
    }

    @Override
    Symbol renamed(Map<String, String> names);
}
