package org.accrun.tools.run;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;

/** How a run ended: its exit status, and what the user is told. A fault has the status that its signal gives a native program. */
public record Stop(int status, List<Diagnostic> diagnostics) {
    private static final int FAILED = 1;
    private static final int BUG = 70;
    private static final int SIGNALLED = 128;
    /** What the signal handlers give for a number that is no address at all, which the processor does not report. */
    private static final long UNKNOWN_ADDRESS = Long.MIN_VALUE;

    public static final int SIGABRT = 6;
    public static final int SIGFPE = 8;
    public static final int SIGSEGV = 11;

    public static Stop exit(int status) {
        return new Stop(status, List.of());
    }

    /** Unlike {@code main}'s caller, that of any other function is to be told where {@code exit} was called. */
    public static Stop exitFromCall(int status, Position position) {
        return error(status, position, "the program called exit(" + status + ")");
    }

    /** What the runtime has thrown, while host code was at {@code position}. */
    public static Stop of(Throwable thrown, Position position) {
        return switch (thrown) {
            case Failure failure -> new Stop(FAILED, failure.at(position).diagnostics());
            case OutOfMemoryError _ -> outOfMemory(position);
            default -> bug(thrown);
        };
    }

    /** The program has done what raises this signal natively. */
    public static Stop fault(int signal, Position position, String message) {
        return error(SIGNALLED + signal, position, message);
    }

    /** An access to {@code address} failed. A position without a column is that of a whole function. */
    public static Stop badPointer(Position position, long address) {
        String pointer = Long.compareUnsigned(address, 4096) < 0
                ? "a null pointer"
                : address == UNKNOWN_ADDRESS ? "a bad pointer" : "a bad pointer (0x" + Long.toHexString(address) + ")";
        return error(
                SIGNALLED + SIGSEGV,
                position,
                "segmentation fault: " + pointer + " was used"
                        + (position.line() > 0 && position.column() == 0 ? " in this function" : ""));
    }

    public static Stop stackOverflow(Position position) {
        return error(
                SIGNALLED + SIGSEGV,
                position,
                "stack overflow: look for endless recursion, and take very large arrays from malloc");
    }

    /** A native library that was called at {@code position} raised a signal. */
    public static Stop signal(int signal, Position position) {
        String what =
                switch (signal) {
                    case SIGABRT ->
                        "a library aborted the program; a pointer freed twice or a write past an array can cause that";
                    case SIGFPE -> "integer division by zero in a library";
                    default -> "bus error: memory was used that has nothing behind it";
                };
        return error(SIGNALLED + signal, position, what);
    }

    /** This stop with {@code position} on each message that had none. */
    public Stop at(Position position) {
        return new Stop(
                status,
                new Failure(Failure.Kind.PROGRAM, diagnostics).at(position).diagnostics());
    }

    /** What a caller is told who finds that the program has ended so. */
    public Stop afterwards() {
        List<Diagnostic> told = new ArrayList<>(diagnostics);
        told.add(Diagnostic.error(
                Position.UNKNOWN, "the program has ended with status " + status + "; evaluate it in a new context"));
        return new Stop(status, told);
    }

    private static Stop outOfMemory(Position position) {
        return error(FAILED, position, "out of memory; ACCRUN_JAVA_OPTIONS=-Xmx16g gives Java's heap more");
    }

    private static Stop bug(Throwable thrown) {
        return new Stop(
                BUG,
                List.of(
                        Diagnostic.error(Position.UNKNOWN, "this is a bug in accrun: " + thrown),
                        Diagnostic.note(Position.UNKNOWN, "run again with ACCRUN_DEBUG=1 to see where it happened")));
    }

    private static Stop error(int status, Position position, String message) {
        return new Stop(status, List.of(Diagnostic.error(position, message)));
    }
}
