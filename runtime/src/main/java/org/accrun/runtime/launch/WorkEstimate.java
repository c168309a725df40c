package org.accrun.runtime.launch;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.accrun.compiler.interpret.Formula;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.interpret.Loads;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Step;

/** Estimates a region's work by going through its steps without running their nests. */
final class WorkEstimate {
    /** The estimate where the host would have to run a loop to know. */
    private static final double UNKNOWN = 1e12;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Remembered(long[] steering, double work) {}

    private final Frame frame;
    private final IdentityHashMap<Nest, Remembered> last = new IdentityHashMap<>();

    WorkEstimate(Frame frame) {
        this.frame = frame;
    }

    long of(List<Step> steps, Launch launch) {
        return (long) sum(steps, launch);
    }

    private double sum(List<Step> steps, Loads memory) {
        double work = 0;
        for (Step step : steps) {
            work += switch (step) {
                case Step.Simple(Stmt.Assign assignment) -> {
                    frame.set(
                            assignment.target(), Formula.of(assignment.value()).evaluate(frame, memory));
                    yield 1;
                }
                case Step.Simple _ -> 1;
                case Step.Compound s ->
                    Stmts.isLoop(s.stmt())
                            ? UNKNOWN
                            : s.bodies().stream()
                                    .mapToDouble(body -> sum(body, memory))
                                    .sum();
                case Step.Offload s -> {
                    Formula.of(s.prologue()).evaluate(frame, memory);
                    yield of(s.nest()) + sum(s.epilogue(), memory);
                }
            };
        }
        return work;
    }

    private double of(Nest nest) {
        long[] steering = nest.steering().stream().mapToLong(frame::get).toArray();
        Remembered remembered = last.get(nest);
        if (remembered == null || !Arrays.equals(remembered.steering(), steering)) {
            remembered = new Remembered(steering, nest.footprint(steering).work());
            last.put(nest, remembered);
        }
        return remembered.work();
    }
}
