package org.accrun.tests.fuzz.programs;

/** Repetition, which is when a runtime starts to keep data on the device and to replay launches. */
final class Loops {
    private Loops() {}

    /** The new counter is in scope for the body. Whoever chooses that body takes it out again. */
    static Step repeat(Choices choices) {
        Refused.unless(choices.counters.size() < 2, "too deep");
        String counter = choices.dice.name("t");
        int times = choices.dice.between(2, choices.counters.isEmpty() ? 6 : 3);
        choices.counters.add(counter);
        return Step.around(
                "for (int %s = 0; %1$s < %d; %1$s++) {".formatted(counter, times),
                "}",
                (machine, body) -> machine.repeat(counter, times, body));
    }

    /** Breaks the pattern of a loop. */
    static Step sometimes(Choices choices) {
        String counter = choices.oneOf(choices.counters);
        int period = choices.dice.between(2, 5);
        return Step.around("if (%s %% %d == %d) {".formatted(counter, period, period - 1), "}", (machine, body) -> {
            if (machine.counter(counter) % period == period - 1) {
                body.run();
            }
        });
    }
}
