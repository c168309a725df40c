package org.accrun.runtime.execution;

import java.util.List;
import java.util.function.LongPredicate;
import org.accrun.runtime.data.CapturedData;
import org.accrun.runtime.data.ZeroedData;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.memory.Allocations;

/** The data clauses of one thread, on memory that the device shares with the host: all of it, or the heap if that is managed. */
final class SharedData {
    private final CapturedData captured = new CapturedData();
    private final ZeroedData zeroed;
    private final Allocations allocations;

    SharedData(Run run) {
        this.zeroed = run.devices().zeroedData();
        this.allocations = run.program().allocations();
    }

    /** Enters a data construct, or a compute construct whose region is about to run. */
    void enter(Construct construct, boolean sharesAll) {
        Site site = construct.directive.site();
        if (sharesAll) {
            captured.enter(construct.directive);
        }
        if ((sharesAll || allocations.hasManagedHeap()) && (!site.isCompute() || site.hasModifier(Row.Modifier.ZERO))) {
            construct.shared = zeroed.enter(construct.directive, allocations.watch(), shared(sharesAll));
        }
    }

    void leave(Construct construct) {
        captured.leave(construct.directive);
        if (!construct.shared.isEmpty()) {
            zeroed.leave(construct.shared);
            construct.shared = List.of();
        }
    }

    /** Carries out a directive that has no block. */
    void perform(Directive directive, boolean sharesAll) {
        if (sharesAll || allocations.hasManagedHeap()) {
            switch (directive.site().kind()) {
                case ENTER_DATA -> zeroed.enter(directive, allocations.watch(), shared(sharesAll));
                case EXIT_DATA -> zeroed.exit(directive, shared(sharesAll));
                default -> captured.update(directive);
            }
        }
    }

    private LongPredicate shared(boolean all) {
        return all ? _ -> true : allocations::isManaged;
    }
}
