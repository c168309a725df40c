package org.accrun.language.bytecode;

import org.accrun.runtime.execution.EntryPoint;

/** What a call reaches. */
public sealed interface Target {
    record Bitcode(Routine routine) implements Target {}

    /** A function of the runtime. */
    record Entry(EntryPoint entry) implements Target {}

    record Native(String name, long address) implements Target {}

    /** {@code new} with a notice of the block and its size after it, or {@code delete} with a notice of the block before it. */
    record Tracked(boolean allocates, Target operator, Target notice) implements Target {}

    /** Only the interpreter can call it. */
    record Unknown() implements Target {}
}
