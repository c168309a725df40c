package org.accrun.tests.fuzz.programs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.accrun.tests.fuzz.Dice;

/** Chooses the steps of one seed: it proposes them at random, and keeps those that the model accepts. */
final class RandomProgram {
    private static final int MAX_DEPTH = 4;
    private static final int PROPOSALS_PER_STEP = 12;

    private final Dice dice;
    private final Choices choices;
    private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    /** Each kind as often as its weight says. */
    private final List<Kind> urn = new ArrayList<>();

    RandomProgram(long seed, Set<Kind> excluded) {
        dice = new Dice(seed, Set.of());
        choices = new Choices(dice);
        for (Kind kind : Kind.values()) {
            if (dice.chance(kind.percent()) && !excluded.contains(kind)) {
                kinds.add(kind);
                urn.addAll(Collections.nCopies(kind.weight, kind));
            }
        }
    }

    List<Step> generate() {
        List<Step> steps = declarations();
        steps.addAll(sequence(dice.between(3, 7), 0));
        return steps;
    }

    private List<Step> declarations() {
        List<Step> steps = new ArrayList<>();
        Consumer<Step> declare = step -> {
            step.run(choices.machine);
            steps.add(step);
        };
        declare.accept(Allocations.array(choices, choices.size));
        Set<Integer> globals = new TreeSet<>();
        for (int left = dice.between(1, 3); left > 0; left--) {
            int size = dice.chance(80) ? choices.size : 12;
            if (dice.chance(20)) {
                globals.add(size);
            } else {
                declare.accept(Allocations.array(choices, size));
            }
        }
        if (kinds.contains(Kind.GLOBAL)) {
            globals.add(choices.size >= 20_000 ? 20_000 : 96);
        }
        if (kinds.contains(Kind.ARRAY_ALIAS)) {
            globals.add(12);
        }
        globals.forEach(size -> declare.accept(Allocations.global(choices, size)));
        if (kinds.contains(Kind.SCALAR_ALIAS)) {
            declare.accept(Allocations.globalScalar(choices));
            declare.accept(Allocations.localScalar(choices));
        }
        for (int left = kinds.contains(Kind.POINTER) ? 2 : 0; left > 0; left--) {
            declare.accept(Aliases.declarePointer(choices));
        }
        kinds.stream()
                .flatMap(kind -> kind.structure().stream())
                .distinct()
                .forEach(storage -> Structure.declare(choices, storage).forEach(declare));
        return steps;
    }

    /** Advances the machine past the steps that it returns. */
    private List<Step> sequence(int length, int depth) {
        List<Step> steps = new ArrayList<>();
        int accepted = 0;
        for (int tries = 0; accepted < length && tries < length * PROPOSALS_PER_STEP && !urn.isEmpty(); tries++) {
            // Most of the work should lie in loops.
            boolean loop = depth == 0 && kinds.contains(Kind.LOOP) && dice.chance(20);
            try {
                steps.addAll(accept(propose(loop ? Kind.LOOP : dice.pick(urn), depth)));
                accepted++;
            } catch (Refused _) {
                // The machine is as it was, and the next proposal may suit it.
            }
        }
        return steps;
    }

    private Step propose(Kind kind, int depth) {
        Machine before = choices.machine;
        int loops = choices.counters.size();
        try {
            Step step = kind.proposal.apply(choices);
            if (!step.encloses()) {
                return step;
            }
            Refused.unless(depth < MAX_DEPTH, "too deep");
            choices.machine = inside(step);
            int length = kind == Kind.SOMETIMES ? 1 : dice.between(2, depth == 0 ? 6 : 3);
            return step.with(sequence(length, depth + 1));
        } finally {
            choices.machine = before;
            choices.counters.subList(loops, choices.counters.size()).clear();
        }
    }

    /** The state in which a step's body first runs, or the present one if it is skipped. */
    private Machine inside(Step step) {
        Machine machine = choices.machine.copy();
        List<Machine> states = new ArrayList<>();
        try {
            step.effect().apply(machine, () -> states.add(machine.copy()));
        } catch (Refused refused) {
            // A body may yet define what the step's end reads.
            if (states.isEmpty()) {
                throw refused;
            }
        }
        return states.isEmpty() ? machine : states.getFirst();
    }

    /** Runs the step or the nearest thing to it that the model accepts, and returns that. */
    private List<Step> accept(Step step) {
        try {
            return run(List.of(step));
        } catch (Refused refused) {
            if (!step.encloses()) {
                Refused.unless(refused.queues != 0, "no wait would help");
                return run(List.of(Queues.waitFor(choices, refused.queues), step));
            }
            // The body suited the first repetition. It may not suit the others, or the step's end.
            for (int dropped = -1; dropped < step.body().size(); dropped++) {
                List<Step> body = new ArrayList<>(step.body());
                if (dropped >= 0) {
                    body.remove(dropped);
                }
                if (refused.queues != 0) {
                    body.add(Queues.WAIT_FOR_ALL);
                }
                try {
                    return run(List.of(step.with(body)));
                } catch (Refused _) {
                    // Another step of the body may be the cause.
                }
            }
            throw refused;
        }
    }

    private List<Step> run(List<Step> steps) {
        Machine machine = choices.machine.copy();
        steps.forEach(step -> step.run(machine));
        choices.machine = machine;
        return steps;
    }
}
