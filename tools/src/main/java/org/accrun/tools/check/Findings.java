package org.accrun.tools.check;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.report.Messages;

/** Tells the user each fault once. */
final class Findings {
    private final Messages messages;
    private final Set<String> subjects = new HashSet<>();

    Findings(Messages messages) {
        this.messages = messages;
    }

    /** The messages are only made for the first finding of a kind about a variable on a line. */
    void report(String kind, Position position, String variable, Supplier<List<Diagnostic>> diagnostics) {
        if (subjects.add(kind + " " + position.file() + ":" + position.line() + " " + variable)) {
            for (Diagnostic diagnostic : diagnostics.get()) {
                if (diagnostic.severity() == Diagnostic.Severity.ERROR
                        || diagnostic.position().line() > 0) {
                    messages.tell(diagnostic.about(variable));
                }
            }
        }
    }

    boolean isEmpty() {
        return subjects.isEmpty();
    }
}
