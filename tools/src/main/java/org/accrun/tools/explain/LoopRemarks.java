package org.accrun.tools.explain;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.accrun.compiler.LoopVerdict;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.CarriedScalars;
import org.accrun.compiler.analysis.Operators;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Marking;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Obstacle;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.tools.source.Remark;
import org.jspecify.annotations.Nullable;

/** The verdict on each loop of a region, with what would help it and what is left to the launch. */
final class LoopRemarks {
    private final RegionStudy study;
    private final Target target;
    private final List<Remark> remarks = new ArrayList<>();
    private final Set<Position> judged = new HashSet<>();
    private @Nullable Map<String, DryRun> variations;

    private LoopRemarks(RegionStudy study, Target target) {
        this.study = study;
        this.target = target;
    }

    static List<Remark> of(RegionStudy study, Target target) {
        LoopRemarks loops = new LoopRemarks(study, target);
        study.typical().nests().forEach(loops::nest);
        for (Stmt loop : study.typical().hostLoops()) {
            if (!loops.judged.contains(Stmts.source(loop).position())) {
                loops.add(loop, Remark.Kind.IN_ORDER, "it can be left by a jump to code outside it");
            }
            loops.add(loop, Remark.Kind.MAPPED, "the host runs it, and launches what is inside in each iteration");
        }
        return loops.remarks;
    }

    private void nest(DryRun.Planned planned) {
        Nest nest = planned.nest();
        Map<Position, LoopVerdict> verdicts = new HashMap<>();
        planned.verdicts().loops().forEach(verdict -> verdicts.put(verdict.position(), verdict));
        Parallelism forAnyValues = new Parallelism(nest, nest.footprint(new long[0]), List.of());
        Schedule schedule = planned.schedule();
        Set<Position> conditional = new HashSet<>();
        Set<String> told = new HashSet<>();
        for (Nest.Member member : schedule == null ? nest.loops().subList(0, 1) : nest.loops()) {
            Position position = Stmts.source(member.loop()).position();
            LoopVerdict verdict = verdicts.get(position);
            judged.add(position);
            if (verdict == null) {
                add(
                        member.loop(),
                        Remark.Kind.AT_LAUNCH,
                        "whether it is parallel; it has no iterations" + supposing(planned));
            } else if (verdict.parallel() && member.loop() instanceof Stmt.For loop) {
                add(loop, Remark.Kind.PARALLEL, verdict.reason());
                inferredReductions(nest.scalars(loop), loop, told);
                if (forAnyValues.obstacle(member).isPresent()) {
                    conditional.add(position);
                }
            } else {
                inOrder(member, verdict, planned, forAnyValues);
            }
            if (schedule != null && member.loop() instanceof Stmt.For loop) {
                ThreadMapping.of(schedule, loop.index(), target)
                        .ifPresent(words -> add(loop, Remark.Kind.MAPPED, words));
            }
        }
        if (schedule != null
                && nest.top() instanceof Stmt.For top
                && !schedule.band().isEmpty()) {
            leftToLaunch(top, planned, conditional);
            remarks.addAll(ScatteredAccess.find(planned.parallelism(), schedule).stream()
                    .flatMap(access -> access.remarks().stream())
                    .toList());
        }
    }

    private void inOrder(Nest.Member member, LoopVerdict verdict, DryRun.Planned planned, Parallelism forAnyValues) {
        Optional<Obstacle> obstacle = planned.parallelism().obstacle(member);
        boolean supposed = obstacle.isPresent() && !obstacle.equals(forAnyValues.obstacle(member));
        String[] reasonAndRemedy = verdict.reason().split("; ", 2);
        add(member.loop(), Remark.Kind.IN_ORDER, reasonAndRemedy[0]);
        if (supposed && !planned.sizes().isEmpty()) {
            add(member.loop(), Remark.Kind.AT_LAUNCH, "whether that is so; it is" + supposing(planned));
        }
        String remedy = reasonAndRemedy.length > 1
                ? reasonAndRemedy[1]
                : obstacle.map(Obstacle::remedy).orElse("");
        // Where the threads have work anyway, a loop that nobody marked needs no change.
        if (!remedy.isEmpty()
                && (member.marking() != Marking.UNMARKED || planned.schedule() instanceof Schedule.Serial)) {
            add(member.loop(), Remark.Kind.TRY, remedy);
        }
    }

    private void inferredReductions(CarriedScalars scalars, Stmt.For loop, Set<String> told) {
        for (Reduction.InVariables reduction : scalars.reductions()) {
            if (scalars.undeclared().contains(reduction.parts().getFirst())
                    && !reduction.name().isEmpty()
                    && told.add(reduction.name())) {
                add(
                        loop,
                        Remark.Kind.INFERRED,
                        "`reduction(" + Operators.symbol(reduction.operator()) + ":" + reduction.name() + ")`");
            }
        }
    }

    /** {@code conditional} holds the loops that are parallel for the supposed values, but not for all. */
    private void leftToLaunch(Stmt.For top, DryRun.Planned planned, Set<Position> conditional) {
        StringJoiner open = new StringJoiner("; ");
        if (!planned.sizes().isEmpty()) {
            open.add((conditional.isEmpty()
                            ? "the mapping"
                            : "the mapping and whether the subscripts keep iterations apart")
                    + ", shown" + supposing(planned) + exceptions(conditional));
        }
        Nest nest = planned.nest();
        Set<String> written = new TreeSet<>();
        Set<String> others = new TreeSet<>();
        for (Var root : nest.pointers()) {
            String name =
                    planned.parallelism().footprint().extent(root).lowest().name();
            if (!name.isEmpty()) {
                (nest.writes(root) ? written : others).add("`" + name + "`");
            }
        }
        others.removeAll(written);
        boolean proven = nest.loops().stream()
                .anyMatch(member -> member.marking() != Marking.INDEPENDENT
                        && member.loop() instanceof Stmt.For loop
                        && planned.parallelism().isParallel(loop));
        if (proven && !written.isEmpty() && written.size() + others.size() > 1) {
            String arrays = String.join(", ", written)
                    + (others.isEmpty() ? " overlap" : " overlaps " + String.join(", ", others));
            open.add("whether " + arrays + " in memory");
        }
        if (open.length() > 0) {
            add(top, Remark.Kind.AT_LAUNCH, open.toString());
        }
    }

    private String supposing(DryRun.Planned planned) {
        return planned.sizes().isEmpty()
                ? ""
                : " for " + study.typical().supposition().describe(planned.sizes());
    }

    /** The changes of one value that put one of the loops in order. */
    private String exceptions(Set<Position> loops) {
        if (loops.isEmpty()) {
            return "";
        }
        if (variations == null) {
            variations = study.variations();
        }
        StringJoiner words = new StringJoiner(" or ", " (they do not for ", ")").setEmptyValue("");
        variations.forEach((name, run) -> {
            if (run.loops(false).containsAll(loops) && !run.loops(true).containsAll(loops)) {
                words.add(run.supposition().describe(List.of(name)));
            }
        });
        return words.toString();
    }

    private void add(Stmt loop, Remark.Kind kind, String text) {
        Position position = Stmts.source(loop).position();
        if (position.line() > 0 && position.equals(position.inUserCode())) {
            remarks.add(new Remark(position, kind, text));
        }
    }
}
