package org.accrun.compiler.ir;

import java.util.List;
import org.accrun.compiler.diagnostic.Position;

/**
 * A compute construct.
 *
 * @param position that of its directive
 * @param captures the local variables that it uses, in the order in which a launch passes them
 */
public record Region(Construct construct, Position position, List<Capture> captures, List<Stmt> body) {
    /** The directive that made the region. */
    public enum Construct {
        PARALLEL,
        KERNELS,
        SERIAL,
        /** {@code omp parallel for}, in which scalars are shared unless a clause says otherwise. */
        OMP_PARALLEL
    }

    /** A local variable of the host, and the parameter through which the body reaches it. */
    public record Capture(Var parameter, HostVariable variable) {}
}
