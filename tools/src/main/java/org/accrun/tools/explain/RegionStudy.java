package org.accrun.tools.explain;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import org.accrun.compiler.Target;
import org.accrun.compiler.plan.Planner;
import org.accrun.compiler.plan.PreparedRegion;
import org.accrun.compiler.plan.Step;

/** One region, tried with several sets of values to see what holds for all and what a launch must decide. */
final class RegionStudy {
    /** Smaller sizes are for subscripts that only stay inside the rows of a small array. */
    private static final List<Long> SIZES = List.of(4096L, 1024L, 32L, 4L);

    private static final int MOST_VARIED = 12;

    private final PreparedRegion region;
    private final List<Step> steps;
    private final Target target;
    private final Map<String, Long> given;
    private final IdentityHashMap<Step.Offload, Step> drivenSteps = new IdentityHashMap<>();
    private final DryRun typical;

    RegionStudy(PreparedRegion region, IntPredicate shared, Target target, Map<String, Long> given) {
        this.region = region;
        this.steps = Planner.plan(region, region.results(shared), Set.of(), false, List.of())
                .steps();
        this.target = target;
        this.given = given;
        this.typical = findTypical();
    }

    /** The run that enters the most loops, and then has the most in parallel. */
    DryRun typical() {
        return typical;
    }

    /** Runs that differ from the typical one in one variable, by that variable. */
    Map<String, DryRun> variations() {
        Map<String, DryRun> runs = new TreeMap<>();
        free(typical).forEach(name -> runs.put(name, run(typical.supposition().with(name, 1))));
        return runs;
    }

    private DryRun findTypical() {
        DryRun best = run(new Supposition(SIZES.getFirst(), given));
        for (String name : free(best)) {
            for (long small : new long[] {1, 0}) {
                DryRun other = run(best.supposition().with(name, small));
                best = other.loops(false).size() > best.loops(false).size() ? other : best;
            }
        }
        Set<String> strides = new TreeSet<>(best.sizes());
        strides.removeAll(best.bounds());
        best = better(best, best.supposition().roomier(strides));
        for (String name : free(best)) {
            best = better(best, best.supposition().roomier(List.of(name)));
        }
        for (long size : SIZES.subList(1, SIZES.size())) {
            best = better(best, new Supposition(size, best.supposition().named()));
        }
        return best;
    }

    private DryRun better(DryRun best, Supposition supposition) {
        if (best.loops(true).containsAll(best.loops(false))) {
            return best;
        }
        DryRun other = run(supposition);
        return other.loops(true).size() > best.loops(true).size()
                        && other.loops(false).containsAll(best.loops(false))
                ? other
                : best;
    }

    private List<String> free(DryRun run) {
        return run.sizes().stream()
                .filter(name -> !given.containsKey(name))
                .limit(MOST_VARIED)
                .toList();
    }

    private DryRun run(Supposition supposition) {
        return new DryRun(region, steps, drivenSteps, supposition, target);
    }
}
