package org.accrun.compiler.diagnostic;

import java.util.Locale;

/**
 * One message to the user.
 *
 * @param variable the user's name for the variable that the message is about, or empty
 */
public record Diagnostic(Severity severity, Position position, String variable, String message) {
    public Diagnostic {
        message = Notation.of(position).respell(message);
    }

    /** How serious a message is. */
    public enum Severity {
        ERROR,
        WARNING,
        NOTE;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Diagnostic error(Position position, String message) {
        return new Diagnostic(Severity.ERROR, position, "", message);
    }

    public static Diagnostic warning(Position position, String message) {
        return new Diagnostic(Severity.WARNING, position, "", message);
    }

    public static Diagnostic note(Position position, String message) {
        return new Diagnostic(Severity.NOTE, position, "", message);
    }

    public Diagnostic about(String name) {
        return new Diagnostic(severity, position, name, message);
    }

    /** The form that editors parse: {@code file:line:column: severity: message}. */
    @Override
    public String toString() {
        return (position.file().isEmpty() ? "accrun" : position.toString()) + ": " + severity.word() + ": " + message;
    }
}
