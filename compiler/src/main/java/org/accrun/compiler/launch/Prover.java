package org.accrun.compiler.launch;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.accrun.compiler.analysis.Affine;
import org.accrun.compiler.analysis.Drift;
import org.accrun.compiler.analysis.Extent;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.jspecify.annotations.Nullable;

/**
 * Makes the proofs for the launches of one nest. It supposes that inputs go on moving as they have, analyses a stretch of
 * that way at once, and keeps the result if it is as good as that for the launch in hand.
 */
public final class Prover {
    /** How many launches' steps a proof first reaches. That grows with each success, and shrinks with each failure. */
    private static final long FIRST_REACH = 256;

    private static final long REACH_FACTOR = 8;
    private static final long MOST_REACH = 1L << 30;
    private static final int ATTEMPTS = 3;
    private static final int MOST_PATIENCE = 1024;

    /** After so many failures, a proof may take a launch to touch more than it does, as long as that is bounded. */
    private static final int STRICT_FAILURES = 2;

    /** Values stay below this, so that sums of them are exact in a double. */
    private static final long FAR = 1L << 46;

    private final Nest nest;
    private final List<Var> steering;

    /** The inputs that have had one value in every launch. */
    private final Map<Var, Long> stable = new HashMap<>();

    private @Nullable Lattice visited;
    private long reach = FIRST_REACH;

    /** How many launches get a proof of their own before the next attempt at more, and did after the last failure. */
    private int waiting;

    private int patience;
    private int failures;

    public Prover(Nest nest) {
        this.nest = nest;
        this.steering = nest.steering();
    }

    /** The steering inputs that have never changed, which kernels fold in. */
    public Map<Var, Long> constants() {
        return Map.copyOf(stable);
    }

    /** Notes the values of a launch that no proof covers, and returns whether one of them has changed for the first time. */
    public boolean visit(long[] values) {
        int before = stable.size();
        for (int i = 0; i < values.length; i++) {
            if (visited == null) {
                stable.put(steering.get(i), values[i]);
            } else if (visited.origin(i) != values[i]) {
                stable.remove(steering.get(i));
            }
        }
        try {
            visited = visited == null ? Lattice.point(values) : visited.with(values);
        } catch (ArithmeticException overflow) {
            visited = Lattice.point(values);
        }
        return stable.size() < before;
    }

    /**
     * A proof for the values that were visited last and for more, or else the one that is given.
     *
     * @param previous the values of the launch before
     * @param asGood whether a footprint lets the loops run as that of the exact proof does
     */
    public Proof widen(Proof exact, long[] values, long[] previous, Predicate<Footprint> asGood) {
        Lattice lattice = Objects.requireNonNull(visited);
        if (lattice.rank() == 0 || waiting-- > 0) {
            return exact;
        }
        try {
            lattice = withoutFlags(lattice);
            for (int attempt = 0; attempt < ATTEMPTS && lattice.rank() > 0; ) {
                Proof wide = analyse(lattice, values, previous, exact.sample());
                if (isAsTight(wide, exact) && asGood.test(wide.range())) {
                    reach = Math.min(MOST_REACH, reach * REACH_FACTOR);
                    patience = 0;
                    return wide;
                } else if (wide.drift().factors().isEmpty()) {
                    reach = Math.max(REACH_FACTOR, reach / REACH_FACTOR / REACH_FACTOR);
                    attempt++;
                } else {
                    lattice = lattice.where(wide.drift().factors().getFirst());
                }
            }
        } catch (ArithmeticException overflow) {
            reach = FIRST_REACH;
        }
        failures = Math.min(STRICT_FAILURES, failures + 1);
        patience = Math.min(MOST_PATIENCE, 2 * patience + 1);
        waiting = patience - 1;
        return exact;
    }

    /** A truth value is no number to the analysis, and a huge number is no size. */
    private Lattice withoutFlags(Lattice whole) {
        Lattice lattice = whole;
        for (int i = 0; i < steering.size(); i++) {
            if (steering.get(i).type() == Type.BOOL || Math.abs((double) lattice.origin(i)) > FAR) {
                lattice = lattice.where(lattice.value(i));
            }
        }
        return lattice;
    }

    private Proof analyse(Lattice lattice, long[] values, long[] previous, Footprint sample) {
        Map<Var, Affine> moving = new LinkedHashMap<>();
        for (int i = 0; i < steering.size(); i++) {
            if (!lattice.isFixed(i)) {
                moving.put(steering.get(i), lattice.value(i));
            }
        }
        long[] high = radii(lattice, previous);
        Drift drift =
                new Drift(moving, Arrays.stream(high).map(radius -> -radius).toArray(), high);
        // The first walk finds how far the assumptions hold, which tells the second more of each value.
        nest.footprint(values, moving.keySet(), drift);
        drift = new Drift(moving, drift.low(), drift.high());
        return new Proof(nest, lattice, sample, nest.footprint(values, moving.keySet(), drift), drift);
    }

    private long[] radii(Lattice lattice, long[] previous) {
        long[] radii = new long[lattice.rank()];
        if (!lattice.locate(previous, radii)) {
            Arrays.fill(radii, 1);
        }
        for (int j = 0; j < radii.length; j++) {
            double longest = 1;
            for (int i = 0; i < steering.size(); i++) {
                longest = Math.max(longest, Math.abs((double) lattice.step(j, i)));
            }
            radii[j] = (long) Math.min(reach * Math.max(1, Math.abs((double) radii[j])), FAR / longest);
        }
        return radii;
    }

    private boolean isAsTight(Proof wide, Proof exact) {
        return wide.range().allocationBytes() <= REACH_FACTOR * exact.range().allocationBytes()
                && nest.pointers().stream()
                        .allMatch(root -> isWithin(
                                        wide.touched(root).get(), exact.range().extent(root))
                                && isWithin(
                                        wide.written(root).get(), exact.range().written(root)));
    }

    private boolean isWithin(Extent wide, Extent exact) {
        return !exact.bounded()
                || (wide.bounded()
                        && (wide.isEmpty()
                                || (failures == STRICT_FAILURES && !exact.isEmpty())
                                || (wide.low() >= exact.low() && wide.high() <= exact.high())));
    }
}
