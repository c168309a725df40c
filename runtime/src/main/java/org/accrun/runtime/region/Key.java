package org.accrun.runtime.region;

import java.util.Arrays;

/** The numbers that something was found for. One is filled anew for each launch, and copied to be kept. */
final class Key {
    private long[] words = new long[32];
    private int count;
    private long hash;

    void clear() {
        count = 0;
        hash = 0;
    }

    void add(long word) {
        if (count == words.length) {
            words = Arrays.copyOf(words, 2 * count);
        }
        words[count++] = word;
        hash = (hash + word) * 0x9E3779B97F4A7C15L + (hash >>> 29);
    }

    long hash() {
        return hash;
    }

    long[] copy() {
        return Arrays.copyOf(words, count);
    }

    boolean is(long[] kept) {
        return Arrays.equals(words, 0, count, kept, 0, kept.length);
    }
}
