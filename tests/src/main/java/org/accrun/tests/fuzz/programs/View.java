package org.accrun.tests.fuzz.programs;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntUnaryOperator;

/** What a pointer reaches, in the memory of the host or of the device. */
record View(Cells cells, int start, int length) {
    int get(int index) {
        return cells.get(start + Objects.checkIndex(index, length));
    }

    void set(int index, int value) {
        cells.set(start + Objects.checkIndex(index, length), value);
    }

    void add(int index, int value) {
        set(index, get(index) + value);
    }

    /** The element that a value selects, as {@code value % length} does. */
    int select(int value) {
        return Integer.remainderUnsigned(value, length);
    }

    void setAll(IntUnaryOperator valueAt) {
        for (int i = 0; i < length; i++) {
            set(i, valueAt.applyAsInt(i));
        }
    }

    int[] values() {
        int[] values = new int[length];
        Arrays.setAll(values, this::get);
        return values;
    }

    /** As the prelude's function of this name. */
    void fill(int k) {
        setAll(i -> ((k + i) * 0x9e3779b1) >>> 7);
    }

    /** As the prelude's function of this name. */
    int digest() {
        int digest = 0;
        for (int i = 0; i < length; i++) {
            digest = digest * 31 + get(i);
        }
        return digest;
    }
}
