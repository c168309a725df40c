package org.accrun.tests.fuzz.programs;

import java.util.stream.IntStream;

/** Work on activity queues, and the waits for it. */
final class Queues {
    static final Step WAIT_FOR_ALL = Step.of(
            "#pragma acc wait", m -> IntStream.rangeClosed(1, Machine.QUEUES).forEach(queue -> m.await(queue, 0)));

    private Queues() {}

    static Step step(Choices choices) {
        int queue = choices.queue();
        int other = queue % Machine.QUEUES + 1;
        return switch (choices.dice.between(0, 9)) {
            case 0, 1 -> DataDirectives.update(choices, queue);
            case 2, 3 -> DataDirectives.enterOrExit(choices, queue);
            case 4 -> Step.of("#pragma acc wait(%d) async(%d)".formatted(queue, other), m -> m.await(queue, other));
            default -> ArrayRegions.asynchronous(choices);
        };
    }

    /** Waits for no more than it must, so that the other queues stay busy. */
    static Step waitFor(Choices choices, int queues) {
        int queue = Integer.numberOfTrailingZeros(queues);
        if (Integer.bitCount(queues) > 1 || queue > Machine.QUEUES) {
            return WAIT_FOR_ALL;
        }
        String text = choices.dice.pick(
                "#pragma acc wait(%d)",
                "#pragma acc wait(%d)", "acc_wait(%d);", "while (!acc_async_test(%d)) std::this_thread::yield();");
        return Step.of(text.formatted(queue), m -> m.await(queue, 0));
    }
}
