package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.accrun.compiler.LoopVerdict;
import org.accrun.compiler.analysis.CarriedScalars;
import org.accrun.compiler.analysis.Operators;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.plan.Marking;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Obstacle;
import org.accrun.compiler.plan.Parallelism;

/**
 * What the user is told about the loops of one launch.
 *
 * @param loops for the report
 * @param messages for each loop that was meant to run in parallel and cannot
 */
public record Verdicts(List<LoopVerdict> loops, List<Diagnostic> messages) {
    /** For a nest that runs as one kernel. */
    public static Verdicts of(Parallelism parallelism, Schedule schedule) {
        Verdicts verdicts = new Verdicts(new ArrayList<>(), new ArrayList<>());
        for (Nest.Member member : parallelism.nest().loops()) {
            if (member.loop() instanceof Stmt.For loop && isSpread(loop, schedule)) {
                verdicts.add(member, true, describe(member, parallelism.nest().scalars(loop)));
            } else if (!(member.loop() instanceof Stmt.For loop) || parallelism.isReached(loop)) {
                verdicts.inOrder(member, parallelism, schedule instanceof Schedule.Serial);
            }
        }
        return verdicts;
    }

    /** For a nest whose outer loop the host runs. */
    public static Verdicts ofHostLoop(Parallelism parallelism) {
        Verdicts verdicts = new Verdicts(new ArrayList<>(), new ArrayList<>());
        verdicts.inOrder(parallelism.nest().loops().getFirst(), parallelism, false);
        return verdicts;
    }

    private static boolean isSpread(Stmt.For loop, Schedule schedule) {
        return schedule.band().contains(loop.index())
                || (schedule instanceof Schedule.Lanes lanes
                        && lanes.laneLoops().contains(loop.index()));
    }

    private static String describe(Nest.Member member, CarriedScalars scalars) {
        List<String> reductions = Stream.<Reduction>concat(scalars.reductions().stream(), member.inMemory().stream())
                .map(r -> Operators.symbol(r.operator()) + " reduction on "
                        + (r.name().isEmpty() ? "a temporary" : r.name()))
                .distinct()
                .toList();
        if (!reductions.isEmpty()) {
            return String.join(", ", reductions);
        }
        return member.marking() == Marking.INDEPENDENT
                ? "independent by its directive"
                : "no iteration depends on another";
    }

    /** A message is a warning where it costs the whole kernel its threads, or goes against a directive. */
    private void inOrder(Nest.Member member, Parallelism parallelism, boolean alone) {
        Optional<Obstacle> found = parallelism.obstacle(member);
        add(
                member,
                false,
                found.map(Obstacle::reason)
                        .orElse(
                                alone
                                        ? "it is too short to be worth a launch in each iteration of the loop around it"
                                        : "it runs within each thread of the loop around it"));
        Position position = Stmts.source(member.loop()).position();
        boolean written = position.line() > 0
                && (position.inlinedAt() == null || Stmts.source(member.loop()).directive() != null);
        if (found.isPresent()
                && written
                && (member.marking() == Marking.AUTO || member.marking() == Marking.INDEPENDENT)) {
            String text = "this loop runs in order: " + found.get().reason();
            boolean serious = alone || member.marking() == Marking.INDEPENDENT;
            messages.add((serious ? Diagnostic.warning(position, text) : Diagnostic.note(position, text))
                    .about(found.get().variable()));
        }
    }

    private void add(Nest.Member member, boolean parallel, String reason) {
        Position position = Stmts.source(member.loop()).position();
        if (position.line() > 0 && position.equals(position.inUserCode())) {
            loops.add(new LoopVerdict(position, parallel, reason));
        }
    }
}
