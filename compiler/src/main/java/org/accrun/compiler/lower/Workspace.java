package org.accrun.compiler.lower;

import java.util.List;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Device memory that the launch provides so that each run of {@code sharers} threads in a group has {@code stride} bytes of
 * its own at {@code base}. Those two are parameters.
 */
public record Workspace(Var base, Var stride, int sharers, Purpose purpose) {
    /** What it holds, and so how large it must be. */
    public sealed interface Purpose {}

    /** What an {@link Stmt.Allocate} with this target asks for. */
    public record Local(Var target) implements Purpose {}

    /** A copy of an array that is reduced. */
    public record Reduced(Reduction.InMemory reduction) implements Purpose {}

    /**
     * A copy of the gang-private section that {@code root} points into.
     *
     * @param start the parameter for the section's offset from the root
     * @param bytes the parameter for its size
     */
    public record Section(Var root, Var start, Var bytes) implements Purpose {}

    static Workspace of(Purpose purpose, int sharers, Names names) {
        return new Workspace(
                names.variable("workspace", Type.PTR), names.variable("stride", Type.I64), sharers, purpose);
    }

    List<Var> parameters() {
        return purpose instanceof Section section
                ? List.of(base, stride, section.start(), section.bytes())
                : List.of(base, stride);
    }

    /** The part of the thread that asks. */
    Expr own(Group group) {
        return part(Exprs.binary(BinaryOp.UDIV, group.globalThread(), sharers));
    }

    Expr part(Expr number) {
        return new Expr.Offset(base, Exprs.mul(number, stride));
    }
}
