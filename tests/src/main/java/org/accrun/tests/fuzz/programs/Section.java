package org.accrun.tests.fuzz.programs;

/**
 * An entry of the present table, with its reference counts.
 *
 * @param attached how many pointers on the device lead here
 */
record Section(int start, int end, int structured, int dynamic, int attached) {
    Section plus(int moreStructured, int moreDynamic, int moreAttached) {
        return new Section(start, end, structured + moreStructured, dynamic + moreDynamic, attached + moreAttached);
    }
}
