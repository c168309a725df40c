package org.accrun.tests.fuzz.programs;

/** A number in the program: a constant, plus the counter of an enclosing loop unless that is empty. */
record Amount(int constant, String counter) {
    static Amount of(int constant) {
        return new Amount(constant, "");
    }

    int in(Machine machine) {
        return constant + (counter.isEmpty() ? 0 : machine.counter(counter));
    }

    Amount plus(int more) {
        return new Amount(constant + more, counter);
    }

    @Override
    public String toString() {
        return counter.isEmpty() ? Integer.toString(constant) : constant + " + " + counter;
    }
}
