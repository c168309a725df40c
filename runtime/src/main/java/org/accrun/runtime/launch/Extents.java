package org.accrun.runtime.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.accrun.compiler.analysis.Extent;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.analysis.RowTable;
import org.accrun.compiler.analysis.Shape;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.launch.Proof;
import org.accrun.compiler.plan.Nest;

/** What the launches of one proof touch through each pointer of their nest, and what of that they write. */
final class Extents {
    final Extent[] touched;
    final Extent[] written;
    final Proof proof;

    private final List<Supplier<Shape>> shapes = new ArrayList<>();
    private final List<Supplier<Set<Footprint.Run>>> runs = new ArrayList<>();
    private final List<Supplier<Extent>> movingTouched = new ArrayList<>();
    private final List<Supplier<Extent>> movingWritten = new ArrayList<>();
    private final List<Var> roots;
    private final int[] moving;

    /** {@code exact} analyses the launch in hand by itself. */
    Extents(Nest nest, Proof proof, Supplier<Footprint> exact) {
        Footprint range = proof.range();
        this.proof = proof;
        this.roots = nest.pointers();
        this.touched = roots.stream().map(range::extent).toArray(Extent[]::new);
        this.written = roots.stream().map(range::written).toArray(Extent[]::new);
        // A table of pointers keeps the extent of all launches together, so that its pointers are followed only once.
        this.moving = IntStream.range(0, proof.drifts() ? roots.size() : 0)
                .filter(i -> !nest.roots().holdsPointers(roots.get(i)))
                .toArray();
        for (Var root : roots) {
            shapes.add(() -> proof.shape(root));
            runs.add(() -> (proof.drifts() ? exact.get() : range).runs(root));
            movingTouched.add(proof.touched(root));
            movingWritten.add(proof.written(root));
        }
    }

    /** Follows the launch that has just passed the proof's guard. */
    void update() {
        for (int root : moving) {
            touched[root] = movingTouched.get(root).get();
            written[root] = movingWritten.get(root).get();
        }
    }

    /** Tells a use all that is the same for every launch of the proof. */
    void describe(int root, PointerUse use) {
        Map<Var, List<RowTable>> tables = proof.range().rowTables();
        use.shape = shapes.get(root);
        use.runs = runs.get(root);
        use.tables = tables.isEmpty() ? null : tables.getOrDefault(roots.get(root), List.of());
    }
}
