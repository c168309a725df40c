package org.accrun.frontend.lift;

import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Stmt;

/** Something that the kernel IR cannot express. The message is that of the trap which takes its place. */
final class Unliftable extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** {@code what} is the subject of the sentence. */
    Unliftable(String what) {
        super(what + Stmt.Trap.UNAVAILABLE, null, false, false);
    }

    Stmt trap(Position position) {
        return new Stmt.Trap(String.valueOf(getMessage()), position);
    }
}
