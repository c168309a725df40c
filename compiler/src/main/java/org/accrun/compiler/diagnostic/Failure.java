package org.accrun.compiler.diagnostic;

import java.util.List;
import java.util.stream.Collectors;

/** Stops a run for a cause that the user can mend. It is shown as its messages, never with a stack trace. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Whose the fault is. Any other exception is a bug in accrun. */
    public enum Kind {
        /** The program or its input is wrong. */
        PROGRAM,
        /** The machine lacks something: a device, a tool, memory. */
        MACHINE
    }

    private final Kind kind;
    private final transient List<Diagnostic> diagnostics;

    public Failure(Kind kind, List<Diagnostic> diagnostics) {
        super(diagnostics.stream().map(Diagnostic::toString).collect(Collectors.joining("\n")));
        this.kind = kind;
        this.diagnostics = List.copyOf(diagnostics);
    }

    public static Failure program(Diagnostic... diagnostics) {
        return new Failure(Kind.PROGRAM, List.of(diagnostics));
    }

    public static Failure program(Position position, String message) {
        return program(Diagnostic.error(position, message));
    }

    public static Failure machine(String message) {
        return new Failure(Kind.MACHINE, List.of(Diagnostic.error(Position.UNKNOWN, message)));
    }

    /** This failure with {@code position} on each message that had none. */
    public Failure at(Position position) {
        return new Failure(
                kind,
                diagnostics.stream()
                        .map(d -> d.position().file().isEmpty()
                                ? new Diagnostic(d.severity(), position, d.variable(), d.message())
                                : d)
                        .toList());
    }

    public Kind kind() {
        return kind;
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }
}
