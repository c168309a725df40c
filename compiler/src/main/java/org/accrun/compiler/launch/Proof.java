package org.accrun.compiler.launch;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.accrun.compiler.analysis.Affine;
import org.accrun.compiler.analysis.Drift;
import org.accrun.compiler.analysis.Extent;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.analysis.Limits;
import org.accrun.compiler.analysis.Shape;
import org.accrun.compiler.analysis.Shapes;
import org.accrun.compiler.analysis.Stride;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.jspecify.annotations.Nullable;

/** The analysis of a nest for a sample launch, and for the launches around it that pass its guard. */
public final class Proof {
    private final Nest nest;
    private final Lattice lattice;
    private final Footprint sample;
    private final Footprint range;
    private final Drift drift;
    private final long[] low;
    private final long[] high;
    private final Affine[] guards;

    /** Those of the launch that passed last. */
    private final long[] coordinates;

    private @Nullable Shapes shapes;

    Proof(Nest nest, Lattice lattice, Footprint sample, Footprint range, Drift drift) {
        this.nest = nest;
        this.lattice = lattice;
        this.sample = sample;
        this.range = range;
        this.drift = drift;
        this.low = drift.low();
        this.high = drift.high();
        this.guards = drift.guards().toArray(Affine[]::new);
        this.coordinates = new long[low.length];
    }

    /** The proof for one set of steering values. */
    public static Proof of(Nest nest, long[] values) {
        Footprint footprint = nest.footprint(values);
        return new Proof(nest, Lattice.point(values), footprint, footprint, Drift.none());
    }

    /** The guard. If it holds, this is the launch that {@link #coordinates} are of. */
    public boolean covers(long[] values) {
        if (!lattice.locate(values, coordinates)) {
            return false;
        }
        for (int i = 0; i < coordinates.length; i++) {
            if (coordinates[i] < low[i] || coordinates[i] > high[i]) {
                return false;
            }
        }
        for (Affine guard : guards) {
            if (guard.at(coordinates) < 0) {
                return false;
            }
        }
        return true;
    }

    /** Whether it covers more than the sample. */
    public boolean drifts() {
        return coordinates.length > 0;
    }

    /** The footprint to choose a schedule by. */
    public Footprint sample() {
        return sample;
    }

    /** The footprint that holds for all launches that it covers. */
    public Footprint range() {
        return range;
    }

    /** What is touched through a root, each time for the launch that has passed last. */
    public Supplier<Extent> touched(Var root) {
        return following(range.extent(root), drift.touched(root));
    }

    public Supplier<Extent> written(Var root) {
        return following(range.written(root), drift.written(root));
    }

    private Supplier<Extent> following(Extent hull, Limits limits) {
        return drifts() && hull.bounded() ? () -> limits.at(coordinates) : () -> hull;
    }

    public Shape shape(Var root) {
        if (shapes == null) {
            Map<Var, Stride> values = new HashMap<>();
            for (int i = 0; i < nest.steering().size(); i++) {
                values.put(nest.steering().get(i), lattice.value(i).values());
            }
            shapes = nest.shapes(values);
        }
        return shapes.of(root);
    }

    long[] coordinates() {
        return coordinates;
    }

    Drift drift() {
        return drift;
    }
}
