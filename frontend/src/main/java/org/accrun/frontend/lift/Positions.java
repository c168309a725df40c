package org.accrun.frontend.lift;

import org.accrun.frontend.llvm.Metadata;
import org.accrun.compiler.diagnostic.Position;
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
        // clang wraps the body of a region in a second function, whose call the user never wrote.
        boolean called = call.exists() && !isOutlined(call.node("scope"));
        return new Position(
                scope.node("file").text("filename"),
                (int) node.number("line"),
                (int) node.number("column"),
                called ? of(call) : null);
    }

    private static boolean isOutlined(Metadata scope) {
        String name = scope.text("name");
        return name.contains(".omp_outlined") && !name.contains("_debug__");
    }
}
