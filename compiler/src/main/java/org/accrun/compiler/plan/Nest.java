package org.accrun.compiler.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.CarriedScalars;
import org.accrun.compiler.analysis.Drift;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.analysis.Shapes;
import org.accrun.compiler.analysis.Stride;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** A piece of a region that becomes one kernel, with what is known of it before any launch. */
public final class Nest {
    /**
     * A loop of the nest.
     *
     * @param scalars null if it is not counted
     * @param inMemory the reductions on arrays that apply to it
     */
    public record Member(
            Stmt loop, Marking marking, @Nullable CarriedScalars scalars, List<Reduction.InMemory> inMemory) {}

    private final Region region;
    private final PreparedRegion prepared;
    private final Names names;
    private final List<Stmt> body;
    private final List<Function> functions;
    private final Assumptions assumptions;
    private final List<Var> inputs;
    private final List<Var> outputs;
    private final PointerRoots roots;
    private final Liveness liveness;
    private final List<Member> loops = new ArrayList<>();
    private final Map<Var, Member> counted = new HashMap<>();
    private final Set<Var> storedThrough = new HashSet<>();
    private final Set<Var> loadedThrough = new HashSet<>();
    private final Set<Var> reducedRoots = new HashSet<>();
    private final List<Var> steering;
    private final boolean wideAtomics;
    private final boolean apart;
    private final List<Reduction> clauses;

    Nest(PreparedRegion prepared, Outline outline, List<Reduction> clauses, boolean apart) {
        this.apart = apart;
        this.clauses = clauses;
        this.prepared = prepared;
        this.region = prepared.region();
        this.names = prepared.names();
        this.body = outline.body();
        this.assumptions = outline.assumptions();
        this.functions = Trees.any(body, Stmt.Call.class::isInstance) ? prepared.functions() : List.of();
        this.wideAtomics = prepared.hasWideAtomics() && has(Stmt.Atomic.class::isInstance);
        this.outputs = Trees.assigned(body).stream()
                .filter(outline.results()::contains)
                .toList();
        this.liveness = Liveness.of(body, Set.copyOf(outputs));
        Set<Var> live = Liveness.inputs(body, Set.copyOf(outputs));
        findLoops(body, clauses);
        // An enclosing clause's section is found through variables that the body itself need not read.
        loops.stream()
                .flatMap(member -> member.inMemory().stream())
                .filter(clauses::contains)
                .forEach(r -> live.addAll(Trees.read(List.of(new Stmt.Reduces(r)))));
        this.inputs = live.stream().sorted(Comparator.comparingInt(Var::id)).toList();
        this.roots = new PointerRoots(body, inputs);
        Trees.visit(body, this::findAccesses);
        loops.forEach(member -> member.inMemory().forEach(r -> reducedRoots.addAll(roots.of(r.address()))));
        Set<Var> slice = SteeringValues.of(body);
        this.steering = inputs.stream()
                .filter(input -> input.type().isInteger() && slice.contains(input))
                .toList();
    }

    /** Another nest of the same region, under no clause of the construct. */
    Nest with(Outline outline) {
        return new Nest(prepared, outline, List.of(), apart);
    }

    /** A nest that does the same, for a launch that has seen to this one's loads. */
    Nest withBody(List<Stmt> other) {
        Assumptions rest = new Assumptions(List.of(), List.of(), Set.of(), assumptions.independent());
        return new Nest(prepared, new Outline(List.of(), rest, other, Set.copyOf(outputs), List.of()), clauses, true);
    }

    private void findLoops(List<Stmt> statements, List<Reduction> enclosing) {
        for (Stmt stmt : statements) {
            List<Reduction> clauses = Stream.concat(Trees.reductions(stmt).stream(), enclosing.stream())
                    .toList();
            if (Stmts.isLoop(stmt)) {
                Marking marking = Marking.of(Stmts.source(stmt), region.construct());
                marking = wideAtomics && marking == Marking.INDEPENDENT ? Marking.AUTO : marking;
                List<Reduction.InMemory> inMemory = clauses.stream()
                        .filter(Reduction.InMemory.class::isInstance)
                        .map(Reduction.InMemory.class::cast)
                        .filter(r -> Trees.reductions(stmt).contains(r) || Trees.any(List.of(stmt), Stmts::writes))
                        .distinct()
                        .toList();
                CarriedScalars scalars =
                        stmt instanceof Stmt.For loop ? CarriedScalars.of(loop, liveness.after(loop), enclosing) : null;
                loops.add(new Member(stmt, marking, scalars, inMemory));
                if (stmt instanceof Stmt.For loop) {
                    counted.put(loop.index(), loops.getLast());
                }
            }
            Trees.bodies(stmt).forEach(inner -> findLoops(inner, clauses));
        }
    }

    private void findAccesses(Stmt stmt) {
        if (Stmts.writes(stmt) && !(stmt instanceof Stmt.Call)) {
            Set<Var> through = roots.of(Trees.expressions(stmt).getFirst());
            storedThrough.addAll(through);
            loadedThrough.addAll(stmt instanceof Stmt.Store ? Set.of() : through);
        }
        for (Reduction reduction : Trees.reductions(stmt)) {
            if (reduction instanceof Reduction.InMemory r) {
                storedThrough.addAll(roots.of(r.address()));
            }
        }
        Trees.expressions(stmt)
                .forEach(expr -> Trees.visit(expr, e -> {
                    if (e instanceof Expr.Load load) {
                        loadedThrough.addAll(roots.of(load.address()));
                    }
                }));
    }

    /** Where the user would look for it. */
    public Position position() {
        return top() instanceof Stmt.For loop && loop.source().position().line() > 0
                ? loop.source().position().inUserCode()
                : region.position();
    }

    public List<Stmt> body() {
        return body;
    }

    /** The counted loop that is the whole body, if there is one. */
    public Stmt.@Nullable For top() {
        return body.size() == 1 && body.getFirst() instanceof Stmt.For loop ? loop : null;
    }

    /** The functions that it may call. */
    public List<Function> functions() {
        return functions;
    }

    public Assumptions assumptions() {
        return assumptions;
    }

    public List<Var> inputs() {
        return inputs;
    }

    /** The variables that it assigns and the rest of the region reads. */
    public List<Var> outputs() {
        return outputs;
    }

    /** The integer inputs that its addresses, bounds and branches depend on. */
    public List<Var> steering() {
        return steering;
    }

    public List<Var> pointers() {
        return inputs.stream().filter(input -> input.type().isPointer()).toList();
    }

    /** The pointers that {@link Step.Offload#apart} would split, each with the names of what is accessed through it. */
    public Map<Var, Set<String>> memberRoots() {
        return apart ? Map.of() : MemberRoots.of(body, roots);
    }

    /** The variables of the host's frame that hold the address of a function. */
    public Set<Var> functionAddresses() {
        return prepared.functionAddresses().keySet();
    }

    /** The bytes, in hexadecimal, of the small constants that variables of the host's frame point to. */
    public Map<Var, String> tables() {
        return prepared.tables();
    }

    /** The size of the array or struct whose address a root is; 0 if it is none, or only the launch knows. */
    public long objectBytes(Var root) {
        return variable(root) >= 0
                        && prepared.facts().variables().get(variable(root)).variable() instanceof HostVariable object
                        && object.kind() == HostVariable.Kind.AGGREGATE
                ? object.bytes()
                : 0;
    }

    public PointerRoots roots() {
        return roots;
    }

    /** Its loops, each before those in it. */
    public List<Member> loops() {
        return loops;
    }

    /** The counted loop with this index. */
    public Stmt.For loop(Var index) {
        return (Stmt.For) Objects.requireNonNull(counted.get(index)).loop();
    }

    /** The source of variables for its kernels, which share the host's frame with the region's. */
    public Names names() {
        return names;
    }

    public Member member(Stmt.For loop) {
        return Objects.requireNonNull(counted.get(loop.index()));
    }

    public CarriedScalars scalars(Stmt.For loop) {
        return Objects.requireNonNull(member(loop).scalars());
    }

    /** Whether it may have operations that are atomic only as long as no two iterations meet in them. */
    boolean hasWideAtomics() {
        return wideAtomics;
    }

    /** The arrays of its region that may only pass values from one nest to the next. */
    Set<Var> temporaries() {
        return ForwardedTemporaries.candidates(prepared.body());
    }

    /** The roots of the arrays that any of its loops reduces. */
    Set<Var> reducedRoots() {
        return reducedRoots;
    }

    public boolean writes(Var root) {
        return storedThrough.contains(root) || roots.escapes(root);
    }

    public boolean reads(Var root) {
        return loadedThrough.contains(root) || roots.escapes(root);
    }

    /** Whether it follows pointers that it loads, or that its functions do. */
    public boolean followsPointers() {
        return reads(PointerRoots.LOADED) || writes(PointerRoots.LOADED) || callsTouchMemory();
    }

    /** Whether it, or a function that it calls, has such a statement. */
    public boolean has(Predicate<Stmt> test) {
        return Trees.any(body, test) || functions.stream().anyMatch(function -> Trees.any(function.body(), test));
    }

    private boolean callsTouchMemory() {
        return functions.stream()
                .anyMatch(function -> Trees.any(
                        function.body(),
                        stmt -> (Stmts.hasEffect(stmt) && !(stmt instanceof Stmt.Call || stmt instanceof Stmt.Trap))
                                || Trees.expressions(stmt).stream().anyMatch(Exprs::loads)));
    }

    /**
     * What a launch does.
     *
     * @param values the bits of each steering input
     */
    public Footprint footprint(long[] values) {
        return footprint(values, Set.of(), Drift.none());
    }

    /** The same for many launches, in which the steering inputs that are {@code moving} follow the drift. */
    public Footprint footprint(long[] values, Set<Var> moving, Drift drift) {
        Map<Var, Long> known = new HashMap<>();
        pointers().forEach(pointer -> known.put(pointer, 0L));
        for (int i = 0; i < values.length; i++) {
            known.put(steering.get(i), values[i]);
        }
        known.keySet().removeAll(moving);
        return new Footprint(body, roots, known, drift, callsTouchMemory());
    }

    /** What a launch with such steering inputs does through each pointer, and through those that it loads. */
    public Shapes shapes(Map<Var, Stride> values) {
        return new Shapes(body, functions, inputs, values);
    }

    /** Whether a pointer through which it touches nothing may still matter. */
    public boolean usesAddresses() {
        return movesPointers()
                || outputs.stream().anyMatch(output -> output.type().isPointer())
                || has(stmt -> Trees.expressions(stmt).stream()
                        .anyMatch(expr -> Trees.any(
                                expr,
                                e -> (e instanceof Expr.Compare || e instanceof Expr.Convert)
                                        && Trees.operands(e).getFirst().type().isPointer())));
    }

    /** Whether it loads or stores pointers. */
    public boolean movesPointers() {
        return followsPointers()
                || pointers().stream().anyMatch(roots::holdsPointers)
                || has(stmt -> stmt instanceof Stmt.Store store
                        && (store.value().type() == Type.PTR
                                || !PointerRoots.numbered(store.value()).isEmpty()))
                || pointers().stream().anyMatch(roots::escapes);
    }

    /** The index among the region's variables of the one whose address a root is, or -1. */
    public int variable(Var root) {
        return prepared.addresses().indexOf(root);
    }

    /** Whether the program's code in it asks which thread runs it, or how many there are. */
    public boolean asksForItsThread() {
        return Stmts.asksForItsThread(body())
                || functions().stream().anyMatch(function -> Stmts.asksForItsThread(function.body()));
    }
}
