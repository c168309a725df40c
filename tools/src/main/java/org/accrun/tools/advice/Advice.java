package org.accrun.tools.advice;

import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;

/**
 * A change that would save time.
 *
 * @param paste a line to put in the source, or empty
 * @param seconds roughly how much time it would save
 */
public record Advice(Position position, String problem, String remedy, String paste, double seconds) {
    /** Fortran has no braces, so a construct there needs a second directive. */
    public Advice {
        remedy = Notation.of(position).respell(remedy);
        if (Notation.of(position) == Notation.FORTRAN && paste.startsWith("#")) {
            paste = Notation.FORTRAN.respell(paste);
            remedy = remedy + ", with `!$acc end " + paste.split(" ", -1)[1] + "` after the loop";
        }
    }

    public Diagnostic diagnostic() {
        return Diagnostic.note(position, problem + "; " + remedy + (paste.isEmpty() ? "" : ":\n" + paste));
    }
}
