package org.accrun.runtime.launch;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Fusion;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Step;
import org.accrun.runtime.device.Device;
import org.jspecify.annotations.Nullable;

/** Carries out the steps of a region's plan. */
final class StepRunner {
    /** What is kept of one offload from launch to launch. */
    private static final class Site {
        final IdentityHashMap<Device, NestLauncher> launchers = new IdentityHashMap<>();
        final Map<NestLauncher.Outcome, Step> replacements = new EnumMap<>(NestLauncher.Outcome.class);

        /** Its fusions with the offloads after it that no launch has refused yet, once it has run. */
        @Nullable
        List<Fusion> fusions;

        double work;
    }

    /** With less work than this, fusing would not earn its compilation back. */
    private static final double WORTH_FUSING = 1e6;

    private final Frame frame;
    private final IdentityHashMap<Nest, Site> sites = new IdentityHashMap<>();

    /** The size of what each allocation has been given in this launch, to use again in a loop. */
    private final Map<Var, long[]> allocated = new HashMap<>();

    StepRunner(Frame frame) {
        this.frame = frame;
    }

    void run(List<Step> steps, Launch launch) {
        allocated.clear();
        steps(steps, launch);
    }

    /** Returns the jump that ended the steps, or null if they ran to their end. */
    private @Nullable Stmt steps(List<Step> steps, Launch launch) {
        Stmt jump = null;
        for (int i = 0; i < steps.size() && jump == null; i++) {
            Fusion fusion = steps.get(i) instanceof Step.Offload first ? fused(first, steps, i, launch) : null;
            if (fusion == null) {
                jump = step(steps.get(i), launch);
            } else {
                jump = steps(fusion.epilogue(), launch);
                i += fusion.steps() - 1;
            }
        }
        return jump;
    }

    /** Launches an offload together with those after it, if it can. A first launch is made apart, and tells the user of each loop. */
    private @Nullable Fusion fused(Step.Offload first, List<Step> steps, int at, Launch launch) {
        Site site = sites.get(first.nest());
        if (site == null || (site.work < WORTH_FUSING && !AnySchedule.isWanted())) {
            return null;
        }
        if (site.fusions == null) {
            site.fusions = Fusion.of(steps.subList(at, steps.size()));
        }
        for (List<Fusion> left = site.fusions; !left.isEmpty(); left.removeFirst()) {
            Fusion fusion = left.getFirst();
            Evaluator.run(fusion.prologue(), frame, launch);
            if (Evaluator.value(fusion.boundsAgree(), frame, launch) != 0
                    && launcher(fusion.nest(), false, launch).launch(launch) == NestLauncher.Outcome.DONE) {
                return fusion;
            }
        }
        return null;
    }

    private NestLauncher launcher(Nest nest, boolean drivable, Launch launch) {
        Site site = site(nest);
        NestLauncher launcher = site.launchers.get(launch.device());
        if (launcher == null) {
            launcher = new NestLauncher(nest, drivable, launch.device(), frame, null);
            site.launchers.put(launch.device(), launcher);
        }
        return launcher;
    }

    private Site site(Nest nest) {
        return sites.computeIfAbsent(nest, _ -> new Site());
    }

    private @Nullable Stmt step(Step step, Launch launch) {
        return switch (step) {
            case Step.Simple s -> simple(s.stmt(), launch);
            case Step.Compound s -> compound(s.stmt(), s.bodies(), launch);
            case Step.Offload s -> offload(s, launch);
        };
    }

    private @Nullable Stmt simple(Stmt stmt, Launch launch) {
        switch (stmt) {
            case Stmt.Assign s -> Evaluator.assign(s, frame, launch);
            case Stmt.Allocate s ->
                allocate(s.target(), Math.max(1, Evaluator.value(s.bytes(), frame, launch)), launch);
            case Stmt.Trap s -> throw Failure.program(s.position().inUserCode(), s.message());
            default -> {
                return stmt;
            }
        }
        return null;
    }

    private void allocate(Var target, long bytes, Launch launch) {
        long[] block = allocated.get(target);
        if (block == null || block[1] < bytes) {
            block = new long[] {launch.local(target.name(), bytes), bytes};
            allocated.put(target, block);
        }
        frame.set(target, block[0]);
    }

    private @Nullable Stmt compound(Stmt stmt, List<List<Step>> bodies, Launch launch) {
        List<Step> body = bodies.getFirst();
        Stmt jump = null;
        switch (stmt) {
            case Stmt.If s ->
                jump = steps(Evaluator.value(s.condition(), frame, launch) != 0 ? body : bodies.getLast(), launch);
            case Stmt.For s -> {
                for (long index = Evaluator.value(s.from(), frame, launch), to = Evaluator.value(s.to(), frame, launch);
                        index < to;
                        index++) {
                    frame.set(s.index(), index);
                    steps(body, launch);
                }
            }
            case Stmt.Block s -> jump = past(s.label(), steps(body, launch));
            case Stmt.Loop s -> {
                while (jump == null || (jump instanceof Stmt.Continue again && again.label() == s.label())) {
                    jump = steps(body, launch);
                }
                jump = past(s.label(), jump);
            }
            default -> throw new IllegalStateException("not compound: " + stmt);
        }
        return jump;
    }

    private static @Nullable Stmt past(int label, @Nullable Stmt jump) {
        return jump instanceof Stmt.Break exit && exit.label() == label ? null : jump;
    }

    private @Nullable Stmt offload(Step.Offload step, Launch launch) {
        Site site = site(step.nest());
        NestLauncher launcher = launcher(step.nest(), step.driven() != null, launch);
        Evaluator.run(step.prologue(), frame, launch);
        NestLauncher.Outcome outcome = launcher.launch(launch);
        if (outcome == NestLauncher.Outcome.DONE) {
            site.work = launcher.work();
            return steps(step.epilogue(), launch);
        }
        Supplier<Step> replacement =
                switch (outcome) {
                    case HOST_LOOP -> Objects.requireNonNull(step.driven());
                    case DISTRIBUTE -> step.distributed();
                    case APART -> step.apart();
                    default -> step.cautious();
                };
        return step(site.replacements.computeIfAbsent(outcome, _ -> replacement.get()), launch);
    }
}
