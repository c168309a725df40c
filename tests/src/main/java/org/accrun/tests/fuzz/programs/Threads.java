package org.accrun.tests.fuzz.programs;

import java.util.Set;
import org.accrun.tests.fuzz.programs.Variable.Storage;

/** Steps that involve other threads of the host. */
final class Threads {
    private Threads() {}

    static Step step(Choices choices) {
        if (choices.dice.chance(30)) {
            return alongside(choices);
        }
        String function = choices.dice.pick("on_thread", "on_pthread", "on_worker");
        // The worker cannot hand a task to itself.
        return Step.around(function + "([&] {", "});", (m, body) -> m.occupy(function, body));
    }

    /** A thread works on one array while the body runs. To the model it is one more queue. */
    private static Step alongside(Choices choices) {
        int queue = Machine.QUEUES + 1;
        String name = choices.dice.name("thread");
        Span y = choices.span();
        Amount k = choices.value();
        boolean region = choices.dice.chance(60);
        return Step.around(
                "std::thread %s(%s, %s, %d, %s);".formatted(name, region ? "region_step" : "fill", y, y.length(), k),
                name + ".join();",
                (m, body) -> m.occupy("alongside", () -> {
                    m.on(
                            queue,
                            region
                                    ? () -> ArrayRegions.step(m.regionWrites(y), k.in(m))
                                    : () -> m.hostWrites(y).fill(k.in(m)));
                    body.run();
                    m.await(queue, 0);
                }));
    }

    /** A thread counts in the spare word of an array, or in a word that a job points to. No count may be undone. */
    static Step ticker(Choices choices) {
        String owner = choices.variable(Set.of(Storage.MALLOC, Storage.NEW, Storage.JOB)::contains);
        boolean job = choices.machine.variable(owner).storage() == Storage.JOB;
        String word = job ? owner + "->ticks" : owner + " + " + choices.machine.allocation(owner).size;
        String name = choices.dice.name("ticker");
        return Step.around("Ticker %s(%s);".formatted(name, word), "see(%s.lost());".formatted(name), (m, body) -> {
            Allocation allocation = m.allocation(owner);
            Refused.unless(!allocation.ticking, "in use");
            allocation.ticking = true;
            body.run();
            allocation.ticking = false;
            m.see(0);
        });
    }
}
