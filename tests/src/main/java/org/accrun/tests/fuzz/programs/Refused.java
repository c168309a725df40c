package org.accrun.tests.fuzz.programs;

/** The model will not say what a step does, so no program may hold it. */
final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The queues, one bit each, whose work the step would race with. */
    final int queues;

    Refused(String reason, int queues) {
        super(reason, null, false, false);
        this.queues = queues;
    }

    Refused(String reason) {
        this(reason, 0);
    }

    static void unless(boolean condition, String reason) {
        if (!condition) {
            throw new Refused(reason);
        }
    }
}
