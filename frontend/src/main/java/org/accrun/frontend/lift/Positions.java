package org.accrun.frontend.lift;

import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.llvm.Metadata;

/** Places in the source, from debug information. */
public final class Positions {
    private Positions() {}

    /** The place of a {@code DILocation} or a {@code DISubprogram}. */
    public static Position of(Metadata node) {
        if (!node.exists()) {
            return Position.UNKNOWN;
        }
        Metadata scope = node.is("DILocation") ? node.node("scope") : node;
        Metadata call = node.node("inlinedAt");
        return new Position(
                scope.node("file").text("filename"),
                (int) node.number("line"),
                (int) node.number("column"),
                call.exists() ? of(call) : null);
    }
}
