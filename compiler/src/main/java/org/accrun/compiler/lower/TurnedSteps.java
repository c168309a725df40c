package org.accrun.compiler.lower;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.Locations;
import org.accrun.compiler.pass.Polynomial;
import org.accrun.compiler.pass.WidenAccesses;

/**
 * Where each thread of a batch of steps walks along memory by itself, lets a few neighbours in a warp move each other's
 * stretches together, and then exchange the elements. Each access then fills whole sectors, which is twice as fast.
 */
final class TurnedSteps {
    static final int WARP = 32;
    private static final int LONGEST_BYTES = 128;
    private static final int SHORTEST_BYTES = 64;
    private static final Stmt WAIT = new Stmt.Barrier(true);

    /** Neighbouring elements, by the positions of the statements that access them. A thread moves {@code width} at once. */
    private record Stretch(Locations.Location first, List<Integer> positions, int width) {
        int lanes() {
            return positions.size() / width;
        }
    }

    private final Var axis;
    private final Set<Var> computed;
    private final Locations locations;
    private final Names names;
    private boolean used;

    /** {@code axis} is the index that rises by one from thread to thread. */
    TurnedSteps(List<Stmt> point, Var axis, Locations locations, Names names) {
        this.axis = axis;
        this.computed = Trees.assigned(point);
        this.locations = locations;
        this.names = names;
    }

    boolean isUsed() {
        return used;
    }

    /** Takes a batch that starts its loads together. Every thread of the warp must run the result. */
    List<Stmt> turn(List<Stmt> batch) {
        int start = 0;
        while (start < batch.size() && !isLoad(batch.get(start))) {
            start++;
        }
        int end = start;
        while (end < batch.size() && isLoad(batch.get(end))) {
            end++;
        }
        List<Stretch> loaded =
                stretches(batch, IntStream.range(start, end).boxed().toList());
        List<Stretch> stored = stretches(batch, lastStores(batch, end));
        used |= !loaded.isEmpty() || !stored.isEmpty();
        Set<Integer> moved = Stream.concat(loaded.stream(), stored.stream())
                .flatMap(stretch -> stretch.positions().stream())
                .collect(Collectors.toSet());
        List<Stmt> loads = new ArrayList<>();
        List<Stmt> rest = new ArrayList<>();
        List<Stmt> stores = new ArrayList<>();
        loaded.forEach(stretch -> load(stretch, batch, loads, rest));
        for (int i = start; i < batch.size(); i++) {
            if (!moved.contains(i)) {
                (i < end ? loads : rest).add(batch.get(i));
            }
        }
        stored.forEach(stretch -> store(stretch, batch, rest, stores));
        return Stream.of(batch.subList(0, start), loaded.isEmpty() ? loads : fenced(loads), rest, fenced(stores))
                .flatMap(List::stream)
                .toList();
    }

    private static boolean isLoad(Stmt stmt) {
        return stmt instanceof Stmt.Assign(Var _, Expr.Load _);
    }

    /** Threads touch each other's elements here, and their own before and after. */
    private static List<Stmt> fenced(List<Stmt> accesses) {
        return accesses.isEmpty() ? accesses : Stmts.concat(Stmts.concat(List.of(WAIT), accesses), List.of(WAIT));
    }

    /** The positions of the stores that may wait until the end. */
    private List<Integer> lastStores(List<Stmt> batch, int start) {
        List<Integer> found = new ArrayList<>();
        List<Locations.Location> later = new ArrayList<>();
        Set<Var> assigned = new HashSet<>();
        for (int i = batch.size() - 1; i >= start; i--) {
            if (batch.get(i) instanceof Stmt.Store(Expr address, Var value, Access _)
                    && !assigned.contains(value)
                    && !locations.mayMeet(locations.at(address, value.type()), later)) {
                found.add(i);
            }
            Locations.Effects effects = locations.effects(batch.get(i));
            later.addAll(effects.loads());
            later.addAll(effects.stores());
            assigned.addAll(effects.assigned());
        }
        return found;
    }

    private List<Stretch> stretches(List<Stmt> batch, List<Integer> positions) {
        Map<List<Object>, TreeMap<Long, Integer>> walks = new LinkedHashMap<>();
        for (int position : positions) {
            if (locations.at(batch.get(position)) instanceof Locations.Location location
                    && location.value() instanceof Polynomial value
                    && isScattered(location, value)) {
                walks.computeIfAbsent(List.of(value.terms(), location.type()), _ -> new TreeMap<>())
                        .put(value.constant(), position);
            }
        }
        List<Stretch> found = new ArrayList<>();
        for (TreeMap<Long, Integer> walk : walks.values()) {
            for (int bytes = LONGEST_BYTES; bytes >= SHORTEST_BYTES; bytes /= 2) {
                for (int alignment : new int[] {bytes, WidenAccesses.BYTES, 1}) {
                    for (long start : List.copyOf(walk.keySet())) {
                        if (start % alignment == 0 && walk.containsKey(start)) {
                            take(walk.subMap(start, start + bytes), bytes, batch, found);
                        }
                    }
                }
            }
        }
        return found;
    }

    private void take(SortedMap<Long, Integer> elements, int bytes, List<Stmt> batch, List<Stretch> found) {
        Locations.Location first = Objects.requireNonNull(
                locations.at(batch.get(elements.firstEntry().getValue())));
        if (elements.size() * first.type().bytes() == bytes) {
            boolean wide = locations.isAligned(first) && elements.firstKey() % WidenAccesses.BYTES == 0;
            found.add(new Stretch(
                    first,
                    List.copyOf(elements.values()),
                    wide ? WidenAccesses.BYTES / first.type().bytes() : 1));
            elements.clear();
        }
    }

    /** Whether a neighbour's address lies far from this one, and this thread can compute it. */
    private boolean isScattered(Locations.Location location, Polynomial value) {
        Polynomial stride = Polynomial.ofAddress(Exprs.substitute(location.address(), Map.of(axis, Exprs.add(axis, 1))))
                .minus(value);
        return Words.carrier(location.type()) == location.type()
                && location.address().type() == Type.PTR
                && !location.reads(computed)
                && (!stride.isConstant() || Math.abs(stride.constant()) >= LONGEST_BYTES);
    }

    private void load(Stretch stretch, List<Stmt> batch, List<Stmt> loads, List<Stmt> then) {
        List<Var> values = new ArrayList<>();
        for (int i = 0; i < stretch.positions().size(); i++) {
            values.add(names.define("", Exprs.load(stretch.first().type(), address(stretch, i)), loads));
        }
        exchange(values, stretch, then);
        for (int i = 0; i < values.size(); i++) {
            then.add(Stmts.assign(((Stmt.Assign) batch.get(stretch.positions().get(i))).target(), values.get(i)));
        }
    }

    private void store(Stretch stretch, List<Stmt> batch, List<Stmt> first, List<Stmt> stores) {
        List<Var> values = new ArrayList<>();
        stretch.positions().forEach(position -> values.add((Var) ((Stmt.Store) batch.get(position)).value()));
        exchange(values, stretch, first);
        for (int i = 0; i < values.size(); i++) {
            stores.add(new Stmt.Store(
                    address(stretch, i),
                    values.get(i),
                    ((Stmt.Store) batch.get(stretch.positions().get(i))).access()));
        }
    }

    /** A thread moves the piece with its own number of each neighbour's stretch. */
    private Expr address(Stretch stretch, int number) {
        Expr lane = Exprs.binary(BinaryOp.AND, Group.THREAD, stretch.lanes() - 1);
        Expr neighbour = Exprs.add(Exprs.sub(axis, Exprs.resize(lane, axis.type())), number / stretch.width());
        return Exprs.element(
                Exprs.substitute(stretch.first().address(), Map.of(axis, neighbour)),
                Exprs.add(Exprs.mul(lane, stretch.width()), number % stretch.width()),
                stretch.first().type().bytes());
    }

    /** Transposes the square of pieces that the neighbours hold, one bit of their numbers at a time. */
    private void exchange(List<Var> values, Stretch stretch, List<Stmt> out) {
        for (int distance = 1; distance < stretch.lanes(); distance *= 2) {
            Var lower = names.define("", Exprs.equal(Exprs.binary(BinaryOp.AND, Group.THREAD, distance), 0), out);
            for (int low = 0; low < values.size(); low++) {
                if ((low / stretch.width() & distance) == 0) {
                    int high = low + distance * stretch.width();
                    Var received = names.temporary(stretch.first().type());
                    out.add(new Stmt.Shuffle(
                            received, new Expr.Select(lower, values.get(high), values.get(low)), distance));
                    values.set(low, names.define("", new Expr.Select(lower, values.get(low), received), out));
                    values.set(high, names.define("", new Expr.Select(lower, received, values.get(high)), out));
                }
            }
        }
    }
}
