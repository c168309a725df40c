package org.accrun.compiler.emit.c;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * How many threads NVIDIA's assembler is told to leave room for on a unit. Left to itself, it gives a kernel that cannot do
 * without spilling a mere 32 registers, and one that nearly fits a third group a few too many.
 */
final class Residency {
    /** With so many threads, each may have 168 registers, and with {@link #FEWEST_THREADS} all 255. */
    private static final int MORE_THREADS = 384;

    private static final int FEWEST_THREADS = 256;

    /** With so many, the assembler spends registers on starting loads early. */
    private static final int LOADING_THREADS = 512;

    /** Groups of these sizes are chosen where there are too few threads to fill the units, and so registers to spare. */
    private static final Set<Integer> SPARSE_GROUPS = Set.of(64, 512);

    /** With fewer values at a time, the assembler chooses well. */
    private static final int FEW_WORDS = 120;

    private static final int MANY_WORDS = 168;

    /** In so long a body, the assembler finds more to keep than can be counted here. */
    private static final int MANY_STATEMENTS = 2000;

    private int peak;

    private Residency() {}

    /** 0 leaves it to the assembler. */
    static int threads(Kernel kernel) {

        if (Unrolling.holdsLargeTile(kernel.body())) {
            return LOADING_THREADS;
        }
        Residency residency = new Residency();
        residency.scan(kernel.body(), new HashSet<>());
        if (residency.peak > MANY_WORDS || Stmts.size(kernel.body()) > MANY_STATEMENTS) {
            return FEWEST_THREADS;
        }
        if (residency.peak > FEW_WORDS) {
            return MORE_THREADS;
        }
        return SPARSE_GROUPS.contains(kernel.groupSize()) ? LOADING_THREADS : 0;
    }

    /** Makes {@code live} what is live before the body. What a loop carries round is left out. */
    private void scan(List<Stmt> body, Set<Var> live) {
        for (Stmt stmt : body.reversed()) {
            Set<Var> after = Trees.bodies(stmt).isEmpty() ? Set.of() : Set.copyOf(live);
            if (stmt instanceof Stmt.If) {
                live.clear();
            }
            for (List<Stmt> inner : Trees.bodies(stmt)) {
                Set<Var> own = new HashSet<>(after);
                scan(inner, own);
                live.addAll(own);
            }
            live.remove(Trees.target(stmt));
            Trees.expressions(stmt)
                    .forEach(expr -> Trees.visit(expr, e -> {
                        if (e instanceof Var variable) {
                            live.add(variable);
                        }
                    }));
            if (2 * live.size() > Math.max(peak, FEW_WORDS)) {
                peak = Math.max(
                        peak,
                        live.stream()
                                .mapToInt(
                                        variable -> Math.ceilDiv(variable.type().bytes(), 4))
                                .sum());
            }
        }
    }
}
