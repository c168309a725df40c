package org.accrun.compiler.plan;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.analysis.CarriedScalars;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.Operators;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** Finds out which of the host's variables a region writes, reduces, or accumulates into without a clause. */
final class FindFacts {
    private final List<Var> addresses;
    private final Map<Var, Integer> owners = new HashMap<>();
    private final PointerRoots roots;
    private final Liveness liveness;
    private final Set<Integer> written = new HashSet<>();
    private final Set<Integer> reduced = new HashSet<>();
    private final Map<Integer, RegionFacts.Accumulation> accumulations = new HashMap<>();
    private final Set<Var> inputs;

    FindFacts(
            Region.Construct construct,
            List<Stmt> body,
            List<Var> addresses,
            List<PreparedRegion.Part> parts,
            Set<Var> results) {
        this.addresses = addresses;
        this.roots = new PointerRoots(body, addresses);
        this.liveness = Liveness.of(body, results);
        this.inputs = Liveness.inputs(body, results);
        for (int i = 0; i < addresses.size(); i++) {
            owners.put(addresses.get(i), i);
            if (roots.escapes(addresses.get(i))) {
                written.add(i);
            }
        }
        for (PreparedRegion.Part part : parts) {
            owners.put(part.variable(), part.owner());
            if (part.written()) {
                written.add(part.owner());
            }
        }
        survey(body, null);
        if (construct == Region.Construct.PARALLEL || construct == Region.Construct.SERIAL) {
            findAccumulations(body);
        }
    }

    RegionFacts complete(List<RegionFacts.Use> uses, Set<Var> inMemory, boolean tellsDevices) {
        return new RegionFacts(
                IntStream.range(0, uses.size())
                        .mapToObj(i -> {
                            RegionFacts.Use use = uses.get(i);
                            boolean open =
                                    !reduced.contains(i) && use.variable().kind() == HostVariable.Kind.SCALAR;
                            return new RegionFacts.Use(
                                    use.variable(),
                                    use.symbol(),
                                    written.contains(i),
                                    reduced.contains(i),
                                    inMemory.contains(addresses.get(i)),
                                    open ? accumulations.get(i) : null);
                        })
                        .toList(),
                tellsDevices);
    }

    /** {@code carried} are the variables that an iteration of the outermost marked loop starts from, if there is one. */
    private void survey(List<Stmt> body, @Nullable Set<Var> carried) {
        for (Stmt stmt : body) {
            survey(stmt, carried);
            Set<Var> inner = carried == null && stmt instanceof Stmt.For loop && isMarked(loop)
                    ? Liveness.inputs(loop.body(), Set.of())
                    : carried;
            Trees.bodies(stmt).forEach(each -> survey(each, inner));
        }
    }

    private static boolean isMarked(Stmt.For loop) {
        return loop.source().directive() instanceof LoopDirective directive
                && directive.mode() != LoopDirective.Mode.SEQ;
    }

    private void survey(Stmt stmt, @Nullable Set<Var> carried) {
        if (Stmts.writes(stmt) && !(stmt instanceof Stmt.Call)) {
            written.addAll(ownersOf(roots.of(Trees.expressions(stmt).getFirst())));
        }
        if (stmt instanceof Stmt.Atomic atomic && atomic.op() != AtomicOp.READ) {
            updatedAtomically(atomic.address(), atomic.access());
        } else if (stmt instanceof Stmt.CompareExchange exchange) {
            updatedAtomically(exchange.address(), exchange.access());
        }
        for (Reduction reduction : Trees.reductions(stmt)) {
            // A temporary that the region sets before an inner reduction is not a result of the region.
            reduced.addAll(ownersOf(
                    switch (reduction) {
                        case Reduction.InVariables r ->
                            r.parts().stream()
                                    .filter(part -> stmt instanceof Stmt.Reduces
                                            || (carried == null ? !isScratch(part, stmt) : carried.contains(part)))
                                    .toList();
                        case Reduction.InMemory r -> roots.of(r.address());
                    }));
        }
    }

    private boolean isScratch(Var part, Stmt loop) {
        return !inputs.contains(part) && !liveness.after(loop).contains(part);
    }

    private void updatedAtomically(Expr address, Access access) {
        for (int owner : ownersOf(roots.of(address))) {
            accumulations.putIfAbsent(
                    owner,
                    new RegionFacts.Accumulation(
                            access.position(), "copy(" + addresses.get(owner).name() + ")"));
        }
    }

    /** Looks at the outermost marked loops: a sum that an iteration starts anew is that iteration's own. */
    private void findAccumulations(List<Stmt> body) {
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.For loop && isMarked(loop)) {
                CarriedScalars scalars = CarriedScalars.of(loop, liveness.after(loop), List.of());
                for (Reduction.InVariables reduction : scalars.reductions()) {
                    Var part = reduction.parts().getFirst();
                    if (scalars.undeclared().contains(part)
                            && inputs.contains(part)
                            && owners.get(part) instanceof Integer owner) {
                        String clause = "reduction(" + Operators.symbol(reduction.operator()) + ":"
                                + addresses.get(owner).name() + ")";
                        accumulations.putIfAbsent(
                                owner,
                                new RegionFacts.Accumulation(loop.source().position(), clause));
                    }
                }
            } else {
                Trees.bodies(stmt).forEach(this::findAccumulations);
            }
        }
    }

    private List<Integer> ownersOf(Collection<Var> variables) {
        return variables.stream().map(owners::get).filter(Objects::nonNull).toList();
    }
}
