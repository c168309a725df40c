package org.accrun.compiler.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** What a body does when it is launched with certain integers: the loops that it enters and the memory that it touches. */
public final class Footprint {
    /** How often a loop is taken to run when that depends on data. */
    public static final double GUESSED_TRIPS = 32;

    /** Bytes from a root that are all certainly touched, and by which access. */
    public record Run(long low, long high, Access access) {}

    private final PointerRoots roots;
    private final boolean callsTouchMemory;
    private final Drift drift;
    private final IntegerValues values;
    private final List<Touch> touches = new ArrayList<>();
    private final Map<Var, LoopScope> loops = new HashMap<>();
    private final Map<Var, Extent> extents = new HashMap<>();
    private final Map<Var, Extent> written = new HashMap<>();
    private final Map<Var, Set<Run>> runs = new HashMap<>();
    private final Map<Var, Double> allocations = new HashMap<>();
    private final Map<Var, LoopScope> allocatedIn = new HashMap<>();
    private final Rows rows = new Rows();
    private final Map<Var, List<RowTable>> rowTables;
    private double work;

    /** Whether the point being walked is reached in every iteration of rectangular loops. */
    private boolean certain = true;

    /** The same, for loops of any shape. */
    private boolean unconditional = true;

    private double repetitions = 1;

    /**
     * Walks a body.
     *
     * @param known the bits of its integer inputs, as far as they are known, and any value for each pointer
     * @param drift how its other integer inputs move; what the footprint says then holds for all of those launches
     * @param callsTouchMemory whether the functions that it calls may load, store or print
     */
    public Footprint(List<Stmt> body, PointerRoots roots, Map<Var, Long> known, Drift drift, boolean callsTouchMemory) {
        this.drift = drift;
        this.values = new IntegerValues(drift);
        this.roots = roots;
        this.callsTouchMemory = callsTouchMemory;
        known.forEach((input, bits) -> values.set(input, input.type().isPointer() ? 0 : bits));
        body(body);
        Map<Var, List<RowTable>> tables = rows.tables();
        boolean given = tables.entrySet().stream()
                .allMatch(root -> root.getValue().isEmpty() || known.containsKey(root.getKey()));
        rowTables = given ? tables : Map.of();
    }

    /** The tables of pointers in each input. It is empty unless all loaded pointers that are followed come from those. */
    public Map<Var, List<RowTable>> rowTables() {
        return rowTables;
    }

    /** The counted loop with this index, or null if the launch runs none of its iterations. */
    public @Nullable LoopScope loop(Var index) {
        return loops.get(index);
    }

    public List<Touch> touches(LoopScope loop) {
        return touches.subList(loop.firstTouch, loop.endTouch);
    }

    public Extent extent(Var root) {
        Extent extent = extents.getOrDefault(root, Extent.NONE);
        return roots.escapes(root)
                ? extent.union(Extent.unbounded(new Access(Position.UNKNOWN, root.name(), 0)))
                : extent;
    }

    /** The part of {@link #extent} that may change. */
    public Extent written(Var root) {
        return roots.escapes(root) ? extent(root) : written.getOrDefault(root, Extent.NONE);
    }

    /** Some of what is certainly touched through a root: all of each access that leaves no gaps, and the ends of the others. */
    public Set<Run> runs(Var root) {
        return runs.getOrDefault(root, Set.of());
    }

    /** The most bytes that the allocation of this pointer asks for; huge if that depends on data. */
    public double allocationBytes(Var target) {
        return allocations.getOrDefault(target, 0.0);
    }

    /** The same for all allocations together. */
    public double allocationBytes() {
        return allocations.values().stream().reduce(0.0, Double::sum);
    }

    /** Whether each iteration of the loop has its own copy of the root. */
    public boolean isPrivate(Var root, LoopScope loop) {
        return allocatedIn.get(root) instanceof LoopScope where && where.isInside(loop);
    }

    /** Roughly how many statements run. */
    public double work() {
        return work;
    }

    private void body(List<Stmt> body) {
        List<Linear> guards = values.guards;
        boolean reached = unconditional;
        for (Stmt stmt : body) {
            work += repetitions;
            for (Expr expr : Trees.expressions(stmt)) {
                Trees.visit(expr, e -> {
                    if (e instanceof Expr.Load load) {
                        touch(load.address(), Touch.Kind.READ, load.type(), load.access());
                    }
                });
            }
            statement(stmt);
            unconditional = unconditional && (Trees.bodies(stmt).isEmpty() || !leavesEarly(stmt));
        }
        unconditional = reached;
        values.guards = guards;
    }

    private void statement(Stmt stmt) {
        switch (stmt) {
            case Stmt.Assign s -> assignment(s);
            case Stmt.Store s -> touch(s.address(), Touch.Kind.WRITE, s.value().type(), s.access());
            case Stmt.Atomic s ->
                touch(s.address(), Touch.Kind.ATOMIC, s.operand().type(), s.access());
            case Stmt.CompareExchange s ->
                touch(s.address(), Touch.Kind.ATOMIC, s.expected().type(), s.access());
            case Stmt.Allocate s -> allocation(s);
            case Stmt.If s -> branches(s);
            case Stmt.Block s -> {
                boolean reached = certain;
                body(s.body());
                certain = reached && !leavesEarly(stmt);
                forget(s.body());
            }
            case Stmt.Loop s -> loop(new LoopScope(values.scope, s), s.body());
            case Stmt.For s -> counted(s);
            case Stmt.Call s
            when callsTouchMemory -> {
                rows.lose();
                touches.add(new Touch(
                        Set.of(PointerRoots.LOADED),
                        Touch.Kind.WRITE,
                        Type.PTR,
                        new Access(s.position(), "", 0),
                        values.scope,
                        null,
                        List.of()));
            }
            default -> {}
        }
        if (!(stmt instanceof Stmt.Assign || stmt instanceof Stmt.Allocate)
                && Trees.target(stmt) instanceof Var target) {
            forget(target);
        }
    }

    private void assignment(Stmt.Assign s) {
        if (s.target().type().isPointer() && s.value() instanceof Expr.Load load) {
            Linear offset = values.number(load.address());
            Rows.Row holder = rowOf(load.address());
            Extent slots = extentAt(offset, load.type(), load.access());
            rows.assign(s.target(), holder == null ? null : holder.through(new Rows.Slot(offset, slots)));
            values.set(s.target(), 0);
        } else {
            rows.assign(s.target(), rows.of(s.value()));
            values.assign(s.target(), s.value());
        }
    }

    private Rows.@Nullable Row rowOf(Expr address) {
        Set<Var> candidates = roots.of(address);
        return candidates.size() == 1 && !candidates.contains(PointerRoots.LOADED)
                ? new Rows.Row(candidates.iterator().next(), List.of())
                : rows.of(address);
    }

    private static boolean leavesEarly(Stmt stmt) {
        return Stmts.jumpsOut(List.of(stmt)) || Trees.any(List.of(stmt), inner -> inner instanceof Stmt.Trap);
    }

    private void allocation(Stmt.Allocate s) {
        allocations.merge(s.target(), values.range(values.number(s.bytes())).high(), Math::max);
        if (values.scope != null) {
            allocatedIn.put(s.target(), values.scope);
        }
        values.set(s.target(), 0);
    }

    private void branches(Stmt.If s) {
        IntegerValues.Condition condition = values.condition(s.condition());
        boolean then = values.isPossible(condition.ifTrue());
        if (!then || !values.isPossible(condition.ifFalse())) {
            List<Stmt> taken = then ? s.then() : s.otherwise();
            body(taken);
            certain &= !Stmts.endsAbruptly(taken);
            return;
        }
        boolean reached = certain;
        List<Linear> guards = values.guards;
        boolean always = unconditional;
        certain = false;
        unconditional = false;
        values.assume(condition.ifTrue());
        body(s.then());
        forget(s.then());
        values.guards = guards;
        values.assume(condition.ifFalse());
        body(s.otherwise());
        forget(s.otherwise());
        if (!Stmts.endsAbruptly(s.then())) {
            values.guards = guards;
        }
        certain = reached && !leavesEarly(s);
        unconditional = always;
    }

    private void counted(Stmt.For s) {
        LoopScope scope = new LoopScope(values.scope, s);
        scope.from = values.number(s.from());
        scope.to = values.number(s.to());
        scope.rectangular = drift.isInvariant(scope.from) && drift.isInvariant(scope.to);
        Linear trips = values.number(Exprs.sub(Exprs.resize(s.to(), Type.I64), Exprs.resize(s.from(), Type.I64)));
        if (drift.moves(trips)) {
            drift.keepTrips(trips);
        }
        scope.maxTrips = drift.moves(trips) && trips.constant() <= 0
                ? 0
                : values.range(trips).high();
        if (scope.maxTrips <= 0) {
            return;
        }
        for (Reduction reduction : s.source().reductions()) {
            if (reduction instanceof Reduction.InMemory r) {
                reduced(r, s.source().position());
            }
        }
        loops.put(s.index(), scope);
        values.enter(scope, s.index());
        loop(scope, s.body());
    }

    /** A reduction updates all of its section, whatever the loop touches. */
    private void reduced(Reduction.InMemory reduction, Position position) {
        double bytes = values.range(values.number(reduction.count())).high()
                * reduction.element().bytes();
        Extent extent = Extent.of(
                values.range(values.number(reduction.address())),
                (long) Math.min(bytes, 0x1p50),
                false,
                new Access(position, reduction.name(), reduction.element().bytes()));
        for (Var root : roots.of(reduction.address())) {
            extend(root, extent, true);
            if (drift.rank() > 0) {
                limit(root, values.number(reduction.address()), (long) Math.min(bytes, 0x1p50), extent, true, false);
            }
        }
        if (roots.of(reduction.address()).contains(PointerRoots.LOADED)) {
            rows.lose();
        }
    }

    private void loop(LoopScope scope, List<Stmt> body) {
        boolean reached = certain;
        double outer = repetitions;
        certain &= scope.isRectangular() && !leavesEarly(scope.loop);
        repetitions *= scope.hasKnownTrips() ? scope.maxTrips : GUESSED_TRIPS;
        values.scope = scope;
        scope.firstTouch = touches.size();
        forget(body);
        body(body);
        scope.endTouch = touches.size();
        values.scope = scope.parent;
        forget(body);
        repetitions = outer;
        certain = reached && !leavesEarly(scope.loop);
    }

    private void forget(List<Stmt> body) {
        Trees.assigned(body).forEach(this::forget);
    }

    private void forget(Var variable) {
        values.forget(variable);
        rows.assign(variable, null);
    }

    private void touch(Expr address, Touch.Kind kind, Type type, Access access) {
        Set<Var> candidates = roots.of(address);
        Rows.Row row = rowOf(address);
        boolean direct = row != null && row.path().isEmpty();
        Linear offset = row == null ? null : values.number(address);
        Extent extent = offset == null ? Extent.unbounded(access) : extentAt(offset, type, access);
        Touch touch = new Touch(candidates, kind, type, access, values.scope, direct ? offset : null, values.guards);
        touch.unconditional = unconditional;
        touches.add(touch);
        for (Var root : candidates) {
            extend(root, direct ? extent : Extent.unbounded(access), kind != Touch.Kind.READ);
        }
        if (direct && row != null && offset != null && drift.rank() > 0) {
            limit(row.root(), offset, type.bytes(), extent, kind != Touch.Kind.READ, isCertain(offset));
        }
        if (direct && row != null && offset != null && extent.certainLow() < extent.certainHigh()) {
            Set<Run> own = runs.computeIfAbsent(row.root(), _ -> new LinkedHashSet<>());
            long bytes = unbroken(offset, type);
            own.add(new Run(extent.low(), extent.low() + bytes, access));
            own.add(new Run(extent.high() - bytes, extent.high(), access));
        }
        if (row != null) {
            rows.touch(row, offset, extent, touch);
            if (!direct) {
                touch.inRow =
                        new Touch(Set.of(rows.level(row)), kind, type, access, values.scope, offset, values.guards);
                touch.inRow.slots = row.path().stream().map(Rows.Slot::offset).toList();
            }
        } else if (candidates.contains(PointerRoots.LOADED)) {
            rows.lose();
        } else {
            candidates.forEach(root -> rows.touch(new Rows.Row(root, List.of()), null, extent, touch));
        }
    }

    /** How many bytes in a row an access in rectangular loops touches. */
    private static long unbroken(Linear offset, Type type) {
        long bytes = type.bytes();
        for (Map.Entry<Unknown, Long> term : offset.terms().entrySet().stream()
                .sorted(Comparator.comparingLong(each -> Math.abs(each.getValue())))
                .toList()) {
            if (Math.abs(term.getValue()) <= bytes) {
                Interval range = term.getKey().range();
                bytes += Math.abs(term.getValue()) * (long) (range.high() - range.low());
            }
        }
        return bytes;
    }

    private Extent extentAt(Linear offset, Type type, Access access) {
        if (!offset.terms().keySet().stream().allMatch(this::isBounded)) {
            return Extent.unbounded(access);
        }
        return Extent.of(values.range(offset), type.bytes(), drift.rank() == 0 && isCertain(offset), access);
    }

    /** Whether the point being walked certainly reaches both the least and the greatest value of the form. */
    private boolean isCertain(Linear offset) {
        return certain && offset.terms().keySet().stream().allMatch(u -> u.isIndex() || drift.isCoordinate(u));
    }

    /** Notes where an access lies in each launch of the drift, which {@code hull} says for all of them together. */
    private void limit(Var root, Linear offset, long bytes, Extent hull, boolean writes, boolean reached) {
        if (hull.bounded()) {
            Affine low = drift.function(
                    UpperBound.of(offset.times(-1), drift, values.guards).times(-1));
            Affine high =
                    drift.function(UpperBound.of(offset, drift, values.guards).plus(bytes));
            drift.touched(root).add(low, high, reached, hull.lowest());
            if (writes) {
                drift.written(root).add(low, high, reached, hull.lowest());
            }
        }
    }

    /** Whether more is known of the unknown than that it is an {@code int} or wider. */
    private boolean isBounded(Unknown unknown) {
        return (unknown.isIndex() && unknown.scope() instanceof LoopScope loop)
                ? Stream.of(loop.from, loop.to)
                        .flatMap(bound -> bound.terms().keySet().stream())
                        .allMatch(this::isBounded)
                : drift.isCoordinate(unknown)
                        || unknown.range().high() - unknown.range().low() < Integer.MAX_VALUE / 2.0;
    }

    private void extend(Var root, Extent extent, boolean writes) {
        extents.merge(root, extent, Extent::union);
        if (writes) {
            written.merge(root, extent, Extent::union);
        }
    }
}
