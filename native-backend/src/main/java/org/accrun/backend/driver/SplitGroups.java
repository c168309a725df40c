package org.accrun.backend.driver;

import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;

/**
 * Runs each group of a kernel as several smaller ones. A compiled kernel may allow fewer threads in a group than its device
 * does, because of the registers that it needs. By then its launch has been planned, so every thread keeps its numbers.
 */
public final class SplitGroups {
    private SplitGroups() {}

    /** The size of the parts, for a kernel that allows only {@code largest}. Fails if its threads work together. */
    public static int sizeWithin(int largest, Kernel kernel) {
        if (cooperates(kernel)) {
            throw Failure.machine("the kernel for this loop needs groups of " + kernel.groupSize()
                    + " threads, and the device's driver allows it " + largest
                    + "; split the loop so that each part holds fewer values, or use another device");
        }
        int size = largest;
        while (kernel.groupSize() % size != 0) {
            size--;
        }
        return size;
    }

    private static boolean cooperates(Kernel kernel) {
        return kernel.arrays().stream().anyMatch(array -> array.pointer().type() == Type.GROUP_PTR)
                || Trees.any(kernel.body(), stmt -> stmt instanceof Stmt.Barrier || stmt instanceof Stmt.Shuffle);
    }

    /** The kernel with groups of this size, which divides that of its own. A launch needs as many more of them. */
    public static Kernel into(int size, Kernel kernel) {
        int parts = kernel.groupSize() / size;
        if (parts == 1) {
            return kernel;
        }
        List<Stmt> body = Trees.rewriteExpressions(
                kernel.body(), expr -> expr instanceof Expr.Query query ? asBefore(query, size, parts) : expr);
        return kernel.withGroupSize(size).withBody(body);
    }

    private static Expr asBefore(Expr.Query query, int size, int parts) {
        Expr part = Exprs.binary(BinaryOp.UREM, Exprs.query(Expr.Question.GROUP_INDEX), parts);
        return switch (query.question()) {
            case THREAD_INDEX -> Exprs.add(Exprs.mul(part, size), query);
            case GROUP_INDEX, GROUP_COUNT -> Exprs.binary(BinaryOp.UDIV, query, parts);
            case DEVICE_TYPE -> query;
        };
    }
}
