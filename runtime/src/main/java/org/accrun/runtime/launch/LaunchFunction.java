package org.accrun.runtime.launch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.interpret.Formula;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Step;
import org.jspecify.annotations.Nullable;

/** The steps of a region's plan, linked once into what the host runs at each launch. */
final class LaunchFunction {
    /** One step, or a run of them. */
    @FunctionalInterface
    interface Action {
        /** Returns the jump that ended it, or null if it ran to its end. */
        @Nullable
        Stmt run(Launch launch);
    }

    private final Frame frame;
    private final PendingResults results;
    private final List<Offloading.Form> forms = new ArrayList<>();
    private final List<Precedent> precedents = new ArrayList<>();
    private final Action body;

    /** The address and the size of what each allocation has been given in this launch, to use again in a loop. */
    private final Map<Var, long[]> allocated = new HashMap<>();

    LaunchFunction(List<Step> steps, Frame frame) {
        this.frame = frame;
        this.results = new PendingResults(frame);
        this.body = whole(steps);
    }

    void run(Launch launch) {
        results.discard();
        if (!allocated.isEmpty()) {
            allocated.clear();
        }
        body.run(launch);
    }

    /** Numbers a nest that is being linked. */
    Journal enrol(Offloading.Form form) {
        forms.add(form);
        return new Journal(precedents, forms.size() - 1);
    }

    List<Precedent> precedents() {
        return precedents;
    }

    Offloading.Form formOf(Nest nest) {
        return forms.stream().filter(form -> form.nest == nest).findFirst().orElseThrow();
    }

    void repeat(Precedent precedent, Foresight foresight) {
        forms.get(precedent.form()).repeat(precedent, foresight);
    }

    PendingResults results() {
        return results;
    }

    /** Steps after which no result is pending. */
    private Action whole(List<Step> steps) {
        Action sequence = link(steps);
        return launch -> {
            Stmt jump = sequence.run(launch);
            results.receive(launch);
            return jump;
        };
    }

    Action link(List<Step> steps) {
        Action[] actions = new Action[steps.size()];
        for (int i = 0; i < actions.length; i++) {
            actions[i] = steps.get(i) instanceof Step.Offload
                    ? new Offloading(steps.subList(i, steps.size()), this)
                    : onHost(steps.get(i));
        }
        return launch -> {
            Stmt jump = null;
            for (int i = 0; i < actions.length && jump == null; i++) {
                jump = actions[i].run(launch);
                i += actions[i] instanceof Offloading offloading ? offloading.stepsTakenOver() : 0;
            }
            return jump;
        };
    }

    private Action onHost(Step step) {
        Stmt stmt = step instanceof Step.Compound compound ? compound.stmt() : ((Step.Simple) step).stmt();
        if (step.onlyComputes()) {
            Formula formula = Formula.of(List.of(stmt));
            Variables used = Variables.of(List.of(stmt));
            return launch -> {
                results.compute(formula, used, launch);
                return null;
            };
        }
        Action action = step instanceof Step.Compound compound ? compound(stmt, compound.bodies()) : simple(stmt);
        return launch -> {
            results.receive(launch);
            return action.run(launch);
        };
    }

    private Action simple(Stmt stmt) {
        Formula formula = stmt instanceof Stmt.Allocate s
                ? Formula.of(s.bytes())
                : Formula.of(stmt instanceof Stmt.Assign ? List.of(stmt) : List.of());
        return launch -> {
            long value = formula.evaluate(frame, launch);
            if (stmt instanceof Stmt.Allocate s) {
                allocate(s.target(), Math.max(1, value), launch);
            } else if (stmt instanceof Stmt.Trap s) {
                throw Failure.program(s.position().inUserCode(), s.message());
            } else if (!(stmt instanceof Stmt.Assign)) {
                return stmt;
            }
            return null;
        };
    }

    private void allocate(Var target, long bytes, Launch launch) {
        long[] block = allocated.get(target);
        if (block == null || block[1] < bytes) {
            block = new long[] {launch.local(target.name(), bytes), bytes};
            allocated.put(target, block);
        }
        frame.set(target, block[0]);
    }

    private Action compound(Stmt stmt, List<List<Step>> bodies) {
        Action first = whole(bodies.getFirst());
        return switch (stmt) {
            case Stmt.If s -> {
                Formula condition = Formula.of(s.condition());
                Action otherwise = whole(bodies.getLast());
                yield launch -> (condition.evaluate(frame, launch) != 0 ? first : otherwise).run(launch);
            }
            case Stmt.For s ->
                counted(s.index(), Formula.of(s.from()), Formula.of(s.to()), Formula.of(s.step()), first);
            case Stmt.Block s -> launch -> past(s.label(), first.run(launch));
            case Stmt.Loop s ->
                launch -> {
                    Stmt jump = null;
                    while (jump == null || (jump instanceof Stmt.Continue again && again.label() == s.label())) {
                        jump = first.run(launch);
                    }
                    return past(s.label(), jump);
                };
            default -> throw new IllegalStateException("not compound: " + stmt);
        };
    }

    private Action counted(Var index, Formula from, Formula to, Formula step, Action iteration) {
        return launch -> {
            long by = step.evaluate(frame, launch);
            for (long at = from.evaluate(frame, launch), end = to.evaluate(frame, launch); at < end; at += by) {
                frame.set(index, at);
                iteration.run(launch);
            }
            return null;
        };
    }

    private static @Nullable Stmt past(int label, @Nullable Stmt jump) {
        return jump instanceof Stmt.Break exit && exit.label() == label ? null : jump;
    }
}
