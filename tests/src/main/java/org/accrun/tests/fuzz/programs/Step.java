package org.accrun.tests.fuzz.programs;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * C++ and its effect on the model. A step with a tail encloses others.
 *
 * @param head its lines, or those before the body
 */
record Step(String head, List<Step> body, String tail, Effect effect) {
    interface Effect {
        void apply(Machine machine, Runnable body);
    }

    static Step of(String text, Consumer<Machine> effect) {
        return new Step(text, List.of(), "", (machine, _) -> effect.accept(machine));
    }

    /** A step whose body is still to be chosen. */
    static Step around(String head, String tail, Effect effect) {
        return new Step(head, List.of(), tail, effect);
    }

    /** One step for several that enclose nothing. */
    static Step sequence(List<Step> steps) {
        return of(text(steps).strip(), machine -> steps.forEach(step -> step.run(machine)));
    }

    boolean encloses() {
        return !tail.isEmpty();
    }

    Step with(List<Step> newBody) {
        return new Step(head, List.copyOf(newBody), tail, effect);
    }

    void run(Machine machine) {
        String statement = head.lines().findFirst().orElse("");
        machine.statement = statement;
        effect.apply(machine, () -> {
            body.forEach(step -> step.run(machine));
            machine.statement = statement;
        });
    }

    static String text(List<Step> steps) {
        return steps.stream()
                .map(step -> step.head + "\n" + (step.encloses() ? text(step.body) + step.tail + "\n" : ""))
                .collect(Collectors.joining());
    }
}
