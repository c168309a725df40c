package org.accrun.tools.check;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A page of memory as the run in order leaves it, with who last used each cell. A cell is as large as the smallest access. */
final class Page {
    static final int BYTES = 4096;

    private static final VarHandle SHORTS =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long[] NONE = new long[0];

    /** A multiple of 8. */
    final long start;

    final byte[] data;

    /** The logarithm of the size of a cell. */
    int grain = 3;

    /** Stamps as {@link Iterations} makes them, and bounds as {@link Rounding} packs them. Each is empty until needed. */
    long[] writers = NONE;

    long[] readers = NONE;
    long[] bounds = NONE;

    Page(long start, int bytes) {
        this.start = start;
        this.data = new byte[(bytes + 7) & -8];
    }

    boolean holds(long address, int bytes) {
        return address >= start && address + bytes <= start + data.length;
    }

    /** Makes cells small enough for an access, and returns its first. */
    int cell(long address, int bytes) {
        int needed = Long.numberOfTrailingZeros(address | bytes);
        if (needed < grain) {
            writers = split(writers, grain - needed);
            readers = split(readers, grain - needed);
            bounds = split(bounds, grain - needed);
            grain = needed;
        }
        return (int) (address - start) >> grain;
    }

    long[] provided(long[] cells) {
        return cells.length > 0 ? cells : new long[data.length >> grain];
    }

    long get(long address, int bytes) {
        return get(data, (int) (address - start), bytes);
    }

    static long get(byte[] data, int offset, int bytes) {
        return switch (bytes) {
            case 1 -> data[offset];
            case 2 -> (short) SHORTS.get(data, offset);
            case 4 -> (int) INTS.get(data, offset);
            default -> (long) LONGS.get(data, offset);
        };
    }

    void set(long address, int bytes, long bits) {
        int offset = (int) (address - start);
        switch (bytes) {
            case 1 -> data[offset] = (byte) bits;
            case 2 -> SHORTS.set(data, offset, (short) bits);
            case 4 -> INTS.set(data, offset, (int) bits);
            default -> LONGS.set(data, offset, bits);
        }
    }

    private static long[] split(long[] cells, int by) {
        long[] finer = new long[cells.length << by];
        Arrays.setAll(finer, i -> cells[i >> by]);
        return finer;
    }
}
