package org.accrun.backend.driver;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Parameters beyond a device's limit travel in its memory, a word for each. The kernel's last parameter points to them. */
public final class SpilledParameters {
    private static final Var REST = new Var("rest", -2, Type.PTR);

    private SpilledParameters() {}

    /** How many of {@code count} parameters stay what they are. */
    public static int kept(int count, int most) {
        return count <= most ? count : most - 1;
    }

    /** A kernel with at most so many parameters. */
    public static Kernel fit(Kernel kernel, int most) {
        List<Kernel.Parameter> all = kernel.parameters();
        if (all.size() <= most) {
            return kernel;
        }
        List<Kernel.Parameter> kept = new ArrayList<>(all.subList(0, most - 1));
        List<Stmt> body = new ArrayList<>();
        for (Kernel.Parameter parameter : all.subList(kept.size(), all.size())) {
            Var variable = parameter.variable();
            Expr address = new Expr.Offset(REST, new Expr.Const(Type.I64, (long) body.size() * Long.BYTES));
            body.add(new Stmt.Assign(
                    variable,
                    variable.type() == Type.BOOL
                            ? new Expr.Compare(CompareOp.NE, Exprs.load(Type.I8, address), new Expr.Const(Type.I8, 0))
                            : Exprs.load(variable.type(), address)));
        }
        kept.add(new Kernel.Parameter(REST, Long.BYTES, true, true));
        body.addAll(kernel.body());
        return kernel.withParameters(kept).withBody(body);
    }
}
