package org.accrun.compiler.plan;

import java.util.List;
import java.util.function.Supplier;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.jspecify.annotations.Nullable;

/** Something that the host does to run a region. Variables live in the host's frame between steps. */
public sealed interface Step {
    /** Whether it only assigns variables, from what others hold. */
    default boolean onlyComputes() {
        return this instanceof Simple(Stmt.Assign assignment)
                ? !Exprs.loads(assignment.value())
                : this instanceof Compound(Stmt.If branch, List<List<Step>> bodies)
                        && !Exprs.loads(branch.condition())
                        && bodies.stream().flatMap(List::stream).allMatch(Step::onlyComputes);
    }
    /** An assignment, an allocation, a jump or a trap, which the host carries out itself. */
    record Simple(Stmt stmt) implements Step {}

    /** A branch, a block or a loop whose control the host keeps, with steps for each of its bodies. */
    record Compound(Stmt stmt, List<List<Step>> bodies) implements Step {}

    /**
     * Code for the device.
     *
     * @param prologue what gives the nest its inputs
     * @param epilogue what follows from its outputs
     * @param cautious replaces this step if the nest's assumptions do not hold
     * @param apart replaces it if it uses an object whose members lie apart on the device
     * @param driven replaces it if its outer loop turns out to be sequential and to hold parallel ones; null if none can be
     * @param distributed replaces it, once the prologue has run, by its {@link Distribution}
     */
    record Offload(
            List<Stmt> prologue,
            Nest nest,
            List<Step> epilogue,
            Supplier<Step> cautious,
            Supplier<Step> apart,
            @Nullable Supplier<Step> driven,
            Supplier<Step> distributed)
            implements Step {}
}
