package org.accrun.runtime.region;

import java.util.List;
import org.accrun.runtime.data.ActivityQueue;
import org.accrun.runtime.data.DataActions;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.MappingIndex;
import org.accrun.runtime.data.StandingClauses;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.directive.Site;
import org.jspecify.annotations.Nullable;

/** The data clauses of the compute construct that a thread is launching. They are carried out only if that matters. It is reused. */
public final class RegionClauses {
    /** Once many launches in a row have found nothing standing, only one in so many takes down what it finds. */
    private static final int PATIENCE = 16;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Kept(long[] key, StandingClauses clauses) {}

    private final SectionCheck sections;
    private final Key key = new Key();
    private final Memos<Kept> kept = new Memos<>();

    private final MappingIndex nothing = StandingClauses.nothingPassing();
    private DataActions actions = new DataActions();
    private @Nullable StandingClauses standing;
    private @Nullable StandingClauses found;
    private long skipped;
    private boolean entered;

    RegionClauses(HostProgram program) {
        this.sections = new SectionCheck(program);
    }

    /** {@code own} are the construct's, which outlast the launch if it fails. */
    void begin(DataActions own, long passedByValue, RegionContext context) {
        Directive construct = context.variables().construct();
        actions = own;
        standing = null;
        found = null;
        entered = false;
        skipped = context.memory().isEager() ? 0 : passedByValue;
        if (context.isShared() || construct.site().variables().isEmpty()) {
            return;
        }
        if (!context.memory().isEager() && describe(construct)) {
            RegionState history = context.region();
            if (kept.get(key.hash()) instanceof Kept known
                    && key.is(known.key)
                    && known.clauses.hold(context.memory(), context.queue())) {
                standing = known.clauses;
                history.clauseMisses = 0;
                return;
            }
            found = ++history.clauseMisses < PATIENCE * PATIENCE || history.clauseMisses % PATIENCE == 0
                    ? new StandingClauses(context.memory())
                    : null;
        }
        enter(context);
    }

    /** Fills the key, and returns whether the clauses do nothing to data that is present. */
    private boolean describe(Directive construct) {
        Site site = construct.site();
        key.clear();
        key.add(site.number());
        key.add(skipped);
        for (int i = 0; i < site.variables().size(); i++) {
            Row row = site.variables().get(i);
            for (int k = 0; k < row.count(); k++) {
                key.add(construct.value(row, k));
            }
            key.add(construct.isPointer(row) && construct.address(row) != 0 ? construct.base(row) : 0);
        }
        return !site.actsOnPresentData();
    }

    private void enter(RegionContext context) {
        standing = null;
        sections.check(context.variables().construct());
        Directive construct = context.variables().construct();
        actions.enter(construct, skippedAlone(construct), context.memory(), context.queue());
        entered = true;
    }

    /** Clauses for the same storage act together, as {@code copyin(x) copyout(x)} do, so none of them can be left out. */
    private long skippedAlone(Directive construct) {
        List<Row> rows = construct.site().variables();
        long alone = skipped;
        for (long rest = skipped; rest != 0; rest &= rest - 1) {
            Row row = rows.get(Long.numberOfTrailingZeros(rest));
            for (Row other : rows) {
                if (other.first() != row.first()
                        && other.clause() != Clause.REDUCTION
                        && construct.address(other) != 0
                        && construct.address(row)
                                == (other.dimensions() == 0 ? construct.address(other) : construct.base(other))) {
                    alone &= ~Long.lowestOneBit(rest);
                }
            }
        }
        return alone;
    }

    /** Comes before the launch searches the present table, or changes it. */
    void require(RegionContext context) {
        if (standing != null) {
            enter(context);
        }
    }

    /** The mappings that are missing from the present table because the clauses were not carried out. */
    MappingIndex passing() {
        return standing == null ? nothing : standing.passing();
    }

    /** The mapping that one of them reached through this pointer. */
    @Nullable
    Mapping through(long pointer) {
        return entered ? actions.through(pointer) : null;
    }

    /** Whether they have been carried out, and not undone. */
    public boolean areEntered() {
        return entered;
    }

    /** Ends the construct, whose region has run. */
    public void leave(DeviceMemory memory, ActivityQueue queue) {
        if (standing != null) {
            standing.use();
        } else if (entered) {
            StandingClauses taken = found != null && !actions.storesPointers() ? found : null;
            if (taken != null) {
                actions.describe(taken);
            }
            entered = false;
            actions.leave(memory, queue);
            if (taken != null && taken.remains()) {
                kept.put(key.hash(), new Kept(key.copy(), taken));
            }
        }
    }
}
