package org.accrun.runtime.memory;

import java.lang.foreign.Arena;
import java.lang.invoke.VarHandle;
import org.accrun.compiler.ir.Type;

/**
 * A bit for each byte of the host's memory, in native tables that host code reads without entering the runtime. Their layout
 * is part of the stored format, and {@code __accrun_check} in {@code watch.c} is the other reader.
 *
 * <p>The root has an entry for each GiB, which leads to an entry for each page, which leads to the page's bits. A zero
 * entry means that no bit is set. Nothing is freed or reused, since a reader takes no lock.
 *
 * <p>Before the root lies a summary, which machine code reads in line. It counts the marks in each stretch of 64 KiB and in the
 * stretch after it. Stretches that are 64 GiB apart share a count.
 */
final class Marks {
    private static final int PAGE_BITS = 12;
    private static final int PAGE = 1 << PAGE_BITS;
    private static final int LEAF_BITS = 18;
    private static final int ROOT_BITS = 17;

    private static final int STRETCH_BITS = 16;
    private static final int STRETCHES = 1 << 20;
    private static final long SUMMARY_BYTES = (long) STRETCHES * Integer.BYTES;
    private static final int BITMAP_BYTES = PAGE / 8;

    private static final int BITMAPS_AT_ONCE = 128;

    private final Arena arena = Arena.ofAuto();
    private long root;

    /** The bits of every page that is marked whole and has never been marked in part. */
    private long full;

    private long spare;
    private long spareEnd;

    /** The variable of the program that holds the root while any bit is set, and else zero. */
    private long switchAddress;

    private volatile long marked;

    void attach(long address) {
        switchAddress = address;
    }

    /** The program is over, and its variables may be gone. */
    void detach() {
        switchAddress = 0;
    }

    boolean isEmpty() {
        return marked == 0;
    }

    /** Sets bits that are all clear. */
    void set(long from, long to) {
        if (root == 0) {
            full = newBitmap(true);
            root = arena.allocate(SUMMARY_BYTES + (8L << ROOT_BITS), 8).address() + SUMMARY_BYTES;
        }
        change(from, to, true);
    }

    /** Clears bits that are all set. */
    void clear(long from, long to) {
        change(from, to, false);
    }

    boolean any(long from, long to) {
        for (long at = from; marked != 0 && at < to; at = (at | (PAGE - 1)) + 1) {
            long leaf = HostMemory.word(leafEntry(at));
            long bits = leaf == 0 ? 0 : HostMemory.word(pageEntry(leaf, at));
            long end = Math.min(PAGE, to - (at & -PAGE));
            for (long bit = at % PAGE; bits != 0 && bit < end; bit = (bit | 63) + 1) {
                if ((HostMemory.word(bits + bit / 64 * 8) & mask(bit, end)) != 0) {
                    return true;
                }
            }
        }
        return false;
    }

    private void change(long from, long to, boolean on) {
        for (long at = from; at < to; at = (at | (PAGE - 1)) + 1) {
            if (HostMemory.word(leafEntry(at)) == 0) {
                HostMemory.setWord(
                        leafEntry(at), arena.allocate(8L << LEAF_BITS, 8).address());
            }
            changePage(pageEntry(HostMemory.word(leafEntry(at)), at), at % PAGE, Math.min(PAGE, to - (at & -PAGE)), on);
        }
        for (long stretch = from >>> STRETCH_BITS; stretch << STRETCH_BITS < to; stretch++) {
            long bytes = Math.min(to, (stretch + 1) << STRETCH_BITS) - Math.max(from, stretch << STRETCH_BITS);
            count(stretch, on ? bytes : -bytes);
            count(stretch - 1, on ? bytes : -bytes);
        }
        // The store to this volatile field also publishes the bits.
        long now = marked + (on ? to - from : from - to);
        if (switchAddress != 0) {
            HostMemory.setWord(switchAddress, now == 0 ? 0 : root);
        }
        marked = now;
    }

    private void count(long stretch, long more) {
        long entry = root - SUMMARY_BYTES + (stretch & (STRETCHES - 1)) * Integer.BYTES;
        HostMemory.store(entry, Type.I32, HostMemory.load(entry, Type.I32) + more);
    }

    private void changePage(long entry, long first, long end, boolean on) {
        long bits = HostMemory.word(entry);
        boolean shared = bits == 0 || bits == full;
        if (shared && end - first == PAGE) {
            HostMemory.setWord(entry, on ? full : 0);
            return;
        }
        bits = shared ? newBitmap(bits == full) : bits;
        for (long bit = first; bit < end; bit = (bit | 63) + 1) {
            long word = bits + bit / 64 * 8;
            HostMemory.setWord(
                    word, on ? HostMemory.word(word) | mask(bit, end) : HostMemory.word(word) & ~mask(bit, end));
        }
        VarHandle.releaseFence();
        HostMemory.setWord(entry, bits);
    }

    /** The bits from {@code first} up to {@code end}, as far as they lie in the word of the first. */
    private static long mask(long first, long end) {
        return -1L << first & (end / 64 > first / 64 ? -1L : ~(-1L << end));
    }

    private long newBitmap(boolean on) {
        if (spare == spareEnd) {
            spare = arena.allocate((long) BITMAPS_AT_ONCE * BITMAP_BYTES, 8).address();
            spareEnd = spare + BITMAPS_AT_ONCE * BITMAP_BYTES;
        }
        for (int at = 0; on && at < PAGE / 8; at += 8) {
            HostMemory.setWord(spare + at, -1);
        }
        spare += BITMAP_BYTES;
        return spare - BITMAP_BYTES;
    }

    private long leafEntry(long address) {
        return root + 8 * (address >>> (PAGE_BITS + LEAF_BITS) & ((1 << ROOT_BITS) - 1));
    }

    private static long pageEntry(long leaf, long address) {
        return leaf + 8 * (address >>> PAGE_BITS & ((1 << LEAF_BITS) - 1));
    }
}
