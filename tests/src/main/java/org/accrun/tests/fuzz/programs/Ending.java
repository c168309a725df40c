package org.accrun.tests.fuzz.programs;

import java.util.ArrayList;
import java.util.List;
import org.accrun.tests.fuzz.programs.Variable.Storage;

/** The last steps of a program. They look at its arrays and leave nothing behind for the next program in the file. */
final class Ending {
    private static final int MAX_DIGESTS_PER_ARRAY = 4;

    private final Machine machine;
    private final List<Step> steps = new ArrayList<>();

    private Ending(Machine machine) {
        this.machine = machine;
    }

    /** Runs the steps on the machine as it chooses them. */
    static List<Step> of(Machine machine, long seed) {
        Ending ending = new Ending(machine);
        ending.add(Queues.WAIT_FOR_ALL);
        for (Variable array : machine.variables(Storage::ownsData)) {
            ending.remove(array.name());
            // Some arrays die unread, while their newest values may still be on the device.
            if (Math.floorMod(seed + array.name().hashCode(), 7) != 0) {
                ending.digest(array.name());
            }
        }
        machine.variables(_ -> true).forEach(ending::release);
        return ending.steps;
    }

    private void remove(String array) {
        for (Section section : List.copyOf(machine.allocation(array).sections)) {
            Span span = Span.of(array, section.start(), section.end() - section.start());
            add(Step.of(
                    "acc_copyout_finalize(%s, %d * sizeof(u));".formatted(span, span.length()),
                    m -> m.range(span).exitDynamic(Clause.COPYOUT, true, 0)));
        }
    }

    private void digest(String array) {
        Allocation allocation = machine.allocation(array);
        int start = 0;
        int digests = 0;
        for (int end = 0; end <= allocation.size && digests < MAX_DIGESTS_PER_ARRAY; end++) {
            if (end == allocation.size || !allocation.host.isDefined(end)) {
                if (end > start) {
                    add(HostAccesses.digest("digest", Span.of(array, start, end - start)));
                    digests++;
                }
                start = end + 1;
            }
        }
    }

    private void release(Variable variable) {
        String text =
                switch (variable.storage()) {
                    case MALLOC -> "free(%s);";
                    case NEW, TABLE -> "delete[] %s;";
                    case JOB -> "delete_job(%s);";
                    default -> "";
                };
        if (!text.isEmpty()) {
            add(Step.of(text.formatted(variable.name()), _ -> {}));
        }
    }

    private void add(Step step) {
        step.run(machine);
        steps.add(step);
    }
}
