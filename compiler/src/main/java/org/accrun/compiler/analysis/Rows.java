package org.accrun.compiler.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Follows the pointers that a body loads from tables. If the launch finds that no two rows share memory, then
 * {@code a[i][j]} and {@code a[k][l]} meet only where both subscripts do, as in an array of arrays.
 */
final class Rows {
    /** Where a pointer is loaded: at an offset from a root or a row, and within which bytes. */
    record Slot(Linear offset, Extent extent) {}

    /** The row that is reached from a root by loading one slot after another. A root is its own row, with no slots. */
    record Row(Var root, List<Slot> path) {
        Row through(Slot slot) {
            return new Row(root, Stream.concat(path.stream(), Stream.of(slot)).toList());
        }
    }

    /** {@code offset} is null where it is not known. */
    private record Use(List<Slot> path, @Nullable Linear offset, Extent extent, Touch touch) {
        boolean writes() {
            return touch.kind != Touch.Kind.READ;
        }
    }

    private record Level(Var root, int depth) {}

    /** Arrays have few dimensions. What lies deeper is a linked structure. */
    private static final int MAX_DEPTH = 6;

    private final Map<Var, Row> pointers = new HashMap<>();
    private final Map<Level, Var> levels = new HashMap<>();
    private final Map<Var, List<Use>> uses = new LinkedHashMap<>();
    private boolean lost;

    /** The row that a loaded pointer leads into, if that is known. */
    @Nullable
    Row of(Expr pointer) {
        return pointer instanceof Expr.Offset o ? of(o.pointer()) : pointer instanceof Var v ? pointers.get(v) : null;
    }

    void assign(Var variable, @Nullable Row row) {
        if (row == null || row.path().size() > MAX_DEPTH) {
            pointers.remove(variable);
        } else {
            pointers.put(variable, row);
        }
    }

    /** A root that stands for all rows as deep as this one in its root. */
    Var level(Row row) {
        return levels.computeIfAbsent(
                new Level(row.root(), row.path().size()),
                _ -> new Var("", PointerRoots.LOADED.id() - 1 - levels.size(), Type.PTR));
    }

    void touch(Row row, @Nullable Linear offset, Extent extent, Touch touch) {
        uses.computeIfAbsent(row.root(), _ -> new ArrayList<>()).add(new Use(row.path(), offset, extent, touch));
    }

    /** Notes that memory is touched through a loaded pointer of which nothing is known. */
    void lose() {
        lost = true;
    }

    /** The tables in each root. There are none unless they account for every loaded pointer, and none of them changes. */
    Map<Var, List<RowTable>> tables() {
        Map<Var, List<RowTable>> found = new LinkedHashMap<>();
        if (!lost && !levels.isEmpty()) {
            uses.forEach((root, own) -> found.put(root, tables(own, 0)));
        }
        return lost ? Map.of() : found;
    }

    /** The tables in one row, whose uses and those of the rows behind it are {@code all}. */
    private List<RowTable> tables(List<Use> all, int depth) {
        List<Use> deeper = all.stream().filter(use -> use.path().size() > depth).toList();
        long stride = deeper.stream()
                .mapToLong(use -> use.path().get(depth).offset().divisor())
                .reduce(0, IntegerSystem::gcd);
        Map<Long, List<Use>> byPhase = new TreeMap<>();
        for (Use use : deeper) {
            long constant = use.path().get(depth).offset().constant();
            byPhase.computeIfAbsent(stride == 0 ? constant : Math.floorMod(constant, stride), _ -> new ArrayList<>())
                    .add(use);
        }
        List<RowTable> tables = new ArrayList<>();
        byPhase.forEach((phase, behind) -> {
            lost |= all.stream()
                    .anyMatch(use -> use.path().size() == depth && use.writes() && mayHit(use, phase, stride));
            List<Use> inRow = behind.stream()
                    .filter(use -> use.path().size() == depth + 1)
                    .toList();
            tables.add(new RowTable(
                    behind.stream().map(use -> use.path().get(depth).extent()).reduce(Extent.NONE, Extent::union),
                    phase,
                    stride,
                    inRow.stream().map(Use::extent).reduce(Extent.NONE, Extent::union),
                    inRow.stream().anyMatch(Use::writes),
                    tables(behind, depth + 1)));
        });
        return tables;
    }

    /** A store to another member of the structs that hold the pointers does not. */
    private static boolean mayHit(Use store, long phase, long stride) {
        Linear offset = store.offset();
        if (offset == null) {
            return true;
        }
        long period = IntegerSystem.gcd(stride, offset.divisor());
        long past = offset.constant() - phase;
        int bytes = store.touch().type.bytes();
        if (period == 0) {
            return past < Type.PTR.bytes() && past + bytes > 0;
        }
        past = Math.floorMod(past, period);
        return past < Type.PTR.bytes() || past + bytes > period;
    }
}
