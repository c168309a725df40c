package org.accrun.runtime.report;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;

/** Shows each distinct message once, and keeps them all for the report. */
public final class Messages {
    private final Consumer<Diagnostic> user;
    private final boolean strict;
    private final Map<String, Diagnostic> told = new LinkedHashMap<>();
    private final Set<String> subjects = new HashSet<>();

    public Messages(Consumer<Diagnostic> user, boolean strict) {
        this.user = user;
        this.strict = strict;
    }

    public void tell(Diagnostic diagnostic) {
        if (keep(diagnostic)) {
            user.accept(diagnostic);
        }
    }

    /** Warns of something that accrun accepts and the specification does not, or refuses it under {@code --strict}. */
    public void beyondSpecification(Position position, String variable, String message) {
        if (strict) {
            throw Failure.program(Diagnostic.error(position, message).about(variable));
        }
        tell(Diagnostic.warning(position, message).about(variable));
    }

    /** Returns true only the first time for a variable at a place. It keeps a message whose sizes change from repeating. */
    public synchronized boolean isFirstAbout(Position position, String variable) {
        return subjects.add(position + " " + variable);
    }

    public boolean isStrict() {
        return strict;
    }

    /** Adds a message to the report without showing it. Returns whether it is new. */
    public synchronized boolean keep(Diagnostic diagnostic) {
        return told.putIfAbsent(diagnostic.toString(), diagnostic) == null;
    }

    synchronized List<Diagnostic> all() {
        return List.copyOf(told.values());
    }
}
