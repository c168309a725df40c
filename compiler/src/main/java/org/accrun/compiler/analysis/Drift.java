package org.accrun.compiler.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.Var;

/**
 * Many launches, for one analysis. Their inputs are linear in a few coordinates, which are all 0 for a sample launch.
 * What the coordinates alone decide, the analysis decides as for the sample, and notes here what it has assumed.
 */
public final class Drift {
    /** A schedule stays good while a loop has up to this many times the iterations of the sample, or this small a part. */
    private static final long SIZE_FACTOR = 4;

    /** Below this, a loop is too short to show what its iterations have in common. */
    private static final long TELLING_TRIPS = 4;

    /** Launches are no slower for having fewer iterations than this. */
    private static final long FEW_TRIPS = 64;

    private final List<Unknown> coordinates = new ArrayList<>();
    private final long[] low;
    private final long[] high;
    private final Map<Var, Linear> inputs = new HashMap<>();
    private final Set<Linear> guards = new LinkedHashSet<>();
    private final Set<Linear> factors = new LinkedHashSet<>();
    private final Map<Var, Limits> touched = new HashMap<>();
    private final Map<Var, Limits> written = new HashMap<>();

    /** Each coordinate lies between its {@code low} and its {@code high}. */
    public Drift(Map<Var, Affine> moving, long[] low, long[] high) {
        this.low = low.clone();
        this.high = high.clone();
        for (int i = 0; i < low.length; i++) {
            coordinates.add(
                    new Unknown(i, null, false, new Interval((double) low[i], (double) high[i]), new ArrayList<>()));
        }
        moving.forEach((input, function) -> {
            Linear form = Linear.of(function.constant());
            for (Unknown coordinate : coordinates) {
                form = form.plus(Linear.of(coordinate), function.slope(coordinate.id()));
            }
            inputs.put(input, form);
            keepSign(form);
        });
    }

    /** A single launch. */
    public static Drift none() {
        return new Drift(Map.of(), new long[0], new long[0]);
    }

    /** The least of each coordinate for which the assumptions hold. */
    public long[] low() {
        return low.clone();
    }

    public long[] high() {
        return high.clone();
    }

    /** What must not be negative, besides that each coordinate lies between its bounds. */
    public List<Affine> guards() {
        return guards.stream().map(this::function).toList();
    }

    /** What the analysis could have followed further, had it been constant. */
    public List<Affine> factors() {
        return factors.stream().map(this::function).toList();
    }

    /** The bytes touched through a root, as far as its {@link Extent} is bounded. */
    public Limits touched(Var root) {
        return touched.computeIfAbsent(root, _ -> new Limits());
    }

    public Limits written(Var root) {
        return written.computeIfAbsent(root, _ -> new Limits());
    }

    /** The first index of a rectangular loop. */
    public Affine from(LoopScope loop) {
        return function(loop.from);
    }

    public Affine to(LoopScope loop) {
        return function(loop.to);
    }

    int rank() {
        return coordinates.size();
    }

    Map<Var, Linear> inputs() {
        return inputs;
    }

    Set<Linear> facts() {
        return guards;
    }

    boolean isCoordinate(Unknown unknown) {
        return unknown.id() < coordinates.size();
    }

    /** Whether the form has one value throughout each launch. Its constant is then that of the sample. */
    boolean isInvariant(Linear form) {
        return form.isConstant() || isCoordinate(form.terms().lastKey());
    }

    /** The same, and not for all launches the same value. */
    boolean moves(Linear form) {
        return !form.isConstant() && isInvariant(form);
    }

    Affine function(Linear invariant) {
        return new Affine(
                invariant.constant(),
                coordinates.stream().mapToLong(invariant::coefficient).toArray());
    }

    void noteFactor(Linear form) {
        if (moves(form)) {
            factors.add(form);
        }
    }

    /** Assumes that an invariant is negative just if it is for the sample. */
    void keepSign(Linear form) {
        assume(form.constant() < 0 ? Linear.of(-1).minus(form) : form);
    }

    /** Assumes that a loop runs about as often as for the sample, and in particular at all or not. */
    void keepTrips(Linear trips) {
        long sample = trips.constant();
        keepSign(trips.plus(-1));
        if (sample > 0) {
            assume(Linear.of(sample < TELLING_TRIPS ? sample : Math.multiplyExact(sample, SIZE_FACTOR))
                    .minus(trips));
            assume(trips.plus(sample <= FEW_TRIPS ? -1 : -sample / SIZE_FACTOR));
        }
    }

    private void assume(Linear natural) {
        if (natural.terms().size() == 1) {
            int id = natural.terms().firstKey().id();
            long slope = natural.terms().firstEntry().getValue();
            long room = natural.constant() / Math.abs(slope);
            low[id] = slope > 0 ? Math.max(low[id], -room) : low[id];
            high[id] = slope < 0 ? Math.min(high[id], room) : high[id];
        } else if (!natural.isConstant() && guards.add(natural)) {
            natural.terms().keySet().forEach(coordinate -> coordinate.facts().add(natural));
        }
    }
}
