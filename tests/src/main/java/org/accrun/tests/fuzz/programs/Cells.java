package org.accrun.tests.fuzz.programs;

import java.util.Arrays;

/** Words of one memory, each of which may be undefined. A copy shares them until one side writes. */
final class Cells {
    private static final long UNDEFINED = Long.MIN_VALUE;

    private long[] words;
    private boolean shared;

    Cells(int size) {
        words = new long[size];
        Arrays.fill(words, UNDEFINED);
    }

    private Cells(long[] words) {
        this.words = words;
        this.shared = true;
    }

    Cells copy() {
        shared = true;
        return new Cells(words);
    }

    boolean isDefined(int index) {
        return words[index] != UNDEFINED;
    }

    int get(int index) {
        Refused.unless(isDefined(index), "the value is undefined");
        return (int) words[index];
    }

    void set(int index, int value) {
        own()[index] = value;
    }

    void take(Cells source, int start, int end) {
        System.arraycopy(source.words, start, own(), start, end - start);
    }

    void forget(int start, int end) {
        Arrays.fill(own(), start, end, UNDEFINED);
    }

    private long[] own() {
        if (shared) {
            words = words.clone();
            shared = false;
        }
        return words;
    }
}
