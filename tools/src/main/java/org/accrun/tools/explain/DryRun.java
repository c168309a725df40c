package org.accrun.tools.explain;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.accrun.compiler.Target;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.interpret.Formula;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.plan.PreparedRegion;
import org.accrun.compiler.plan.Step;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Scheduler;
import org.accrun.compiler.schedule.Verdicts;
import org.jspecify.annotations.Nullable;

/** Goes once through each step of a region's plan, with supposed values, and schedules its nests as a launch would. */
final class DryRun {
    /**
     * A nest as it would be launched.
     *
     * @param schedule null if the host would run its outer loop
     * @param sizes the user's variables that its bounds and subscripts depend on
     */
    record Planned(Parallelism parallelism, @Nullable Schedule schedule, Set<String> sizes, Map<Var, Long> constants) {
        Nest nest() {
            return parallelism.nest();
        }

        Verdicts verdicts() {
            return schedule == null ? Verdicts.ofHostLoop(parallelism) : Verdicts.of(parallelism, schedule);
        }
    }

    /** A supposed value, and the user's variables that it follows from. */
    private record Value(long bits, Set<String> sources) {}

    private final Supposition supposition;
    private final Target target;
    private final IdentityHashMap<Step.Offload, Step> drivenSteps;
    private final Map<Var, Value> values = new HashMap<>();
    private final List<Planned> nests = new ArrayList<>();
    private final List<Stmt> hostLoops = new ArrayList<>();
    private final Set<String> bounds = new HashSet<>();

    /** {@code drivenSteps} keeps what is planned on the way, for other runs through the same plan. */
    DryRun(
            PreparedRegion region,
            List<Step> steps,
            IdentityHashMap<Step.Offload, Step> drivenSteps,
            Supposition supposition,
            Target target) {
        this.supposition = supposition;
        this.target = target;
        this.drivenSteps = drivenSteps;
        values.put(region.deviceType(), new Value(target.deviceType(), Set.of()));
        region.parts()
                .forEach(part -> suppose(
                        part.variable(),
                        region.facts().variables().get(part.owner()).variable().name()));
        for (int i = 0; i < region.addresses().size(); i++) {
            HostVariable variable = region.facts().variables().get(i).variable();
            if (variable.role() == HostVariable.Role.OFFSET) {
                values.put(region.addresses().get(i), new Value(0, Set.of()));
            } else {
                suppose(region.addresses().get(i), variable.name());
            }
        }
        steps.forEach(this::step);
    }

    Supposition supposition() {
        return supposition;
    }

    List<Planned> nests() {
        return nests;
    }

    /** The loops whose control stays with the host. */
    List<Stmt> hostLoops() {
        return hostLoops;
    }

    Set<String> sizes() {
        return nests.stream().flatMap(nest -> nest.sizes().stream()).collect(Collectors.toCollection(TreeSet::new));
    }

    /** Those of the {@link #sizes} that a loop's bounds depend on. */
    Set<String> bounds() {
        return bounds;
    }

    /** The source loops that run at least one iteration, or those of them that may run in parallel. */
    Set<Position> loops(boolean onlyParallel) {
        Set<Position> found = new HashSet<>();
        for (Planned planned : nests) {
            Parallelism parallelism = planned.parallelism();
            for (Nest.Member member : planned.nest().loops()) {
                if (member.loop() instanceof Stmt.For loop
                        && (onlyParallel ? parallelism.isParallel(loop) : parallelism.isReached(loop))) {
                    found.add(loop.source().position());
                }
            }
        }
        return found;
    }

    private void suppose(Var variable, String name) {
        if (variable.type().isInteger()) {
            values.put(variable, new Value(variable.type().wrap(supposition.of(name)), Set.of(name)));
        }
    }

    private void step(Step step) {
        switch (step) {
            case Step.Simple simple -> assign(simple.stmt());
            case Step.Compound compound -> {
                if (compound.stmt() instanceof Stmt.For loop) {
                    values.put(loop.index(), value(Exprs.binary(BinaryOp.SDIV, Exprs.add(loop.from(), loop.to()), 2)));
                }
                if (Stmts.isLoop(compound.stmt())) {
                    hostLoops.add(compound.stmt());
                }
                compound.bodies().forEach(body -> body.forEach(this::step));
            }
            case Step.Offload offload -> offload(offload);
        }
    }

    private void offload(Step.Offload offload) {
        offload.prologue().forEach(this::assign);
        Nest nest = offload.nest();
        Map<Var, Long> constants = new HashMap<>();
        Set<String> sizes = new TreeSet<>();
        for (Var input : nest.steering()) {
            Value value = value(input);
            constants.put(input, value.bits());
            sizes.addAll(value.sources());
        }
        for (Nest.Member member : nest.loops()) {
            if (member.loop() instanceof Stmt.For loop) {
                Trees.expressions(loop).forEach(bound -> close(bound, bounds));
            }
        }
        long[] steering =
                nest.steering().stream().mapToLong(input -> value(input).bits()).toArray();
        Parallelism parallelism = new Parallelism(nest, nest.footprint(steering), List.of());
        Scheduler scheduler = new Scheduler(parallelism, target);
        Supplier<Step> driven = offload.driven();
        if (driven != null && scheduler.prefersHostLoop()) {
            nests.add(new Planned(parallelism, null, sizes, constants));
            step(drivenSteps.computeIfAbsent(offload, _ -> driven.get()));
        } else if (scheduler.prefersDistribution()) {
            step(offload.distributed().get());
        } else {
            nests.add(new Planned(
                    parallelism, scheduler.candidates(false, Map.of()).getFirst(), sizes, constants));
            offload.epilogue().forEach(this::step);
        }
    }

    private void assign(Stmt stmt) {
        Trees.visit(List.of(stmt), inner -> {
            if (inner instanceof Stmt.Assign(Var variable, Expr value)) {
                values.put(variable, value(value));
            }
        });
    }

    private Value value(Expr expr) {
        Set<String> sources = new TreeSet<>();
        Expr closed = close(expr, sources);
        return new Value(Formula.of(closed).evaluate(new Frame(), (_, _) -> 0), sources);
    }

    /** The expression with a constant for each variable and each load. */
    private Expr close(Expr expr, Set<String> sources) {
        if (expr instanceof Var variable) {
            Value known = values.getOrDefault(variable, new Value(1, Set.of()));
            sources.addAll(known.sources());
            return Exprs.constant(variable.type(), known.bits());
        }
        if (expr instanceof Expr.Load load) {
            String name = load.access().name();
            if (load.type().isInteger() && !name.isEmpty()) {
                sources.add(name);
            }
            return Exprs.constant(load.type(), supposition.of(name));
        }
        return Trees.mapOperands(expr, operand -> close(operand, sources));
    }
}
