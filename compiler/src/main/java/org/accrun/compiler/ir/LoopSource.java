package org.accrun.compiler.ir;

import java.util.List;
import org.accrun.compiler.diagnostic.Position;
import org.jspecify.annotations.Nullable;

/**
 * What the user wrote about a loop.
 *
 * @param position that of its keyword
 */
public record LoopSource(Position position, @Nullable LoopDirective directive) {
    /** A loop that the compiler added. */
    public static final LoopSource INTERNAL = new LoopSource(Position.UNKNOWN, null);

    public boolean isIndependent() {
        return directive != null && directive.mode() == LoopDirective.Mode.INDEPENDENT;
    }

    public List<Reduction> reductions() {
        return directive == null ? List.of() : directive.reductions();
    }
}
