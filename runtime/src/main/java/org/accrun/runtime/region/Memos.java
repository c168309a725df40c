package org.accrun.runtime.region;

import org.jspecify.annotations.Nullable;

/** What earlier launches have found, by a number. It forgets all when it is full. */
final class Memos<T> {
    private static final int MOST = 1 << 13;

    private long[] keys = new long[8];
    private @Nullable Object[] values = new Object[8];
    private int count;

    @SuppressWarnings("unchecked") // Only put adds values.
    @Nullable
    T get(long key) {
        return (T) values[slot(key)];
    }

    void put(long key, T value) {
        if (2 * count >= keys.length) {
            grow();
        }
        set(key, value);
    }

    private void set(long key, Object value) {
        int slot = slot(key);
        count += values[slot] == null ? 1 : 0;
        keys[slot] = key;
        values[slot] = value;
    }

    private int slot(long key) {
        int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> 40) & (keys.length - 1);
        while (values[slot] != null && keys[slot] != key) {
            slot = (slot + 1) & (keys.length - 1);
        }
        return slot;
    }

    private void grow() {
        long[] oldKeys = keys;
        @Nullable Object[] oldValues = values;
        keys = new long[Math.min(MOST, 2 * oldKeys.length)];
        values = new Object[keys.length];
        count = 0;
        for (int i = 0; oldKeys.length < MOST && i < oldKeys.length; i++) {
            if (oldValues[i] instanceof Object value) {
                set(oldKeys[i], value);
            }
        }
    }
}
