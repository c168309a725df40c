package org.accrun.runtime.launch;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.interpret.Formula;
import org.accrun.compiler.interpret.Frame;
import org.jspecify.annotations.Nullable;

/** A kernel's results that are on their way, with what the host will compute from them. Later kernels start meanwhile. */
final class PendingResults {
    private final Frame frame;
    private final Variables variables = Variables.of(List.of());
    private final List<Formula> postponed = new ArrayList<>();
    private @Nullable Variant sender;

    PendingResults(Frame frame) {
        this.frame = frame;
    }

    Frame frame() {
        return frame;
    }

    void expect(Variant variant, Variables collected) {
        sender = variant;
        variables.add(collected);
    }

    /** Evaluates statements that load nothing: now, or once the results are there if they need those. */
    void compute(Formula formula, Variables used, Launch launch) {
        if (sender != null && variables.conflictWith(used)) {
            postponed.add(formula);
            variables.add(used);
        } else {
            formula.evaluate(frame, launch);
        }
    }

    /** Comes before a step that uses these variables. */
    void provide(Variables used, Launch launch) {
        if (sender != null && variables.conflictWith(used)) {
            receive(launch);
        }
    }

    void receive(Launch launch) {
        if (sender != null) {
            sender.receive(launch);
            for (int i = 0; i < postponed.size(); i++) {
                postponed.get(i).evaluate(frame, launch);
            }
            discard();
        }
    }

    void discard() {
        if (sender != null) {
            sender = null;
            postponed.clear();
            variables.clear();
        }
    }
}
