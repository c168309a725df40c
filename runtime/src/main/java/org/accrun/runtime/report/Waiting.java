package org.accrun.runtime.report;

/**
 * The time that devices have kept the program waiting, other than for a copy or a launch.
 *
 * @param data for directives and routines that find, map and free data
 */
public record Waiting(Tally opening, Tally compiling, Tally kernels, Tally data) {
    public Waiting() {
        this(new Tally(), new Tally(), new Tally(), new Tally());
    }
}
