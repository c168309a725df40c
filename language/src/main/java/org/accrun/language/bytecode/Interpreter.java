package org.accrun.language.bytecode;

/** All that bytecode knows of the interpreter beside it. A {@code stack} is the interpreter's object for the calling thread. */
public interface Interpreter {
    /** One operation that the interpreter does for bytecode. It gives the bits of the result. */
    interface Fallback {
        long run(Object stack, long stackPointer, Values values);
    }

    /** What a C++ exception is thrown as. */
    Class<? extends Throwable> exception();

    /** What a function pointer leads to. */
    Target at(long address);

    /** Tells it how much of the stack bytecode uses. */
    void setStackPointer(Object stack, long stackPointer);

    /** The address of the calling thread's {@code errno}. */
    long errno();
}
