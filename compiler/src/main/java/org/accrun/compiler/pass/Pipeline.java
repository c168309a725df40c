package org.accrun.compiler.pass;

import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.ir.verify.Verifier;

/** The passes in their order. With assertions on, the verifier runs after each. */
public final class Pipeline {
    private static final List<Pass> SIMPLIFY = List.of(PropagateValues::run, RemoveDeadCode::run, SimplifyControl::run);

    private static final List<Pass> TIDY = List.of(Pipeline::simplify, Pipeline::simplify, FormExtrema::run);

    private static final List<Pass> SHAPE_LOOPS =
            List.of(Pipeline::tidy, CountLoops::run, Pipeline::simplify, CoalesceCopies::run);

    private static final List<Pass> PREPARE = List.of(SpreadCollapse::run, Pipeline::shapeLoops);

    private Pipeline() {}

    /** What is done once to a region whose scalars have become variables. */
    public static List<Stmt> prepare(List<Stmt> body, Set<Var> results, Names names) {
        return run(PREPARE, body, results, names);
    }

    /** Folds, propagates and prunes. */
    public static List<Stmt> simplify(List<Stmt> body, Set<Var> results, Names names) {
        return run(SIMPLIFY, body, results, names);
    }

    /** Brings accumulations into the forms that the analyses know, and leaves the loops as they are. */
    public static List<Stmt> tidy(List<Stmt> body, Set<Var> results, Names names) {
        return run(TIDY, body, results, names);
    }

    /** Brings loops and their accumulations into the forms that the analyses know. */
    public static List<Stmt> shapeLoops(List<Stmt> body, Set<Var> results, Names names) {
        return run(SHAPE_LOOPS, body, results, names);
    }

    private static List<Stmt> run(List<Pass> passes, List<Stmt> body, Set<Var> results, Names names) {
        List<Stmt> current = body;
        for (Pass pass : passes) {
            current = pass.run(current, results, names);
            assert verifies(current);
        }
        return current;
    }

    private static boolean verifies(List<Stmt> body) {
        Verifier.verify(body);
        return true;
    }
}
