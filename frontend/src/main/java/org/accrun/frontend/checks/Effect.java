package org.accrun.frontend.checks;

import java.util.List;
import org.accrun.frontend.llvm.Value;

/** What must happen around an instruction, for the runtime to see what it does to memory. */
sealed interface Effect {
    /** The numbers that the runtime's {@code HostAccess} takes. */
    int READ = 0;

    int WRITE = 1;
    int OVERWRITE = 2;

    /** It touches so many bytes at an address. */
    record Touch(Value address, Sum bytes, int access) implements Effect {}

    /** It may touch any part of the allocation that a pointer leads into. */
    record TouchBlock(Value pointer, int access) implements Effect {}

    /** It touches so many bytes at each of the addresses in a vector. */
    record TouchLanes(Value addresses, long bytes, int access) implements Effect {}

    /** It is given a small object, and may touch what the words of that point to. */
    record TouchBehind(Value object, long bytes) implements Effect {}

    /** It is given what may be a Fortran descriptor, and may touch the data of that. With {@code deep}, also that of its components. */
    record TouchDescribed(Value object, int access, boolean deep) implements Effect {}

    /** It prints or scans what a format names of a {@code va_list}. */
    record TouchListed(Value format, Value list, boolean scans) implements Effect {}

    /** It fills a {@code va_list}. Sulong keeps the arguments in objects, whose addresses no check can take, until the list's is taken. */
    record StartsList(Value list) implements Effect {}

    /** It may keep the pointer, and use it at any time. */
    record Escape(Value pointer) implements Effect {}

    /**
     * It runs code without checks.
     *
     * @param leaks that code may learn pointers other than its arguments
     */
    record Unchecked(boolean leaks) implements Effect {}

    /** It calls a function that may turn out to be such code. */
    record PerhapsUnchecked(Value callee, List<Value> pointers, boolean leaks) implements Effect {}

    /** A function of the runtime is to be called before it, or after it. */
    record Notice(String function, List<Value> arguments, boolean after) implements Effect {}

    /** It may let a thread without checks go on, which can use any pointer that native code has learnt. */
    record Publishes() implements Effect {}

    /** It waits for another thread or for a time, and touches nothing meanwhile. */
    record Waits() implements Effect {}
}
