package org.accrun.runtime.memory;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The memory that callers outside the program have lent it, each for the length of one call. Any thread may ask. */
public final class Loans {
    private record Loan(Thread lender, List<Extent> extents, List<Extent> unwritable) {}

    private static final Comparator<Extent> BY_START = Comparator.comparingLong(Extent::start);

    private final List<Loan> loans = new ArrayList<>();
    private final NavigableMap<Long, Extent> standIns = new TreeMap<>();
    private volatile boolean everLent;

    /** Whether the program is called from outside at all. */
    public boolean areMade() {
        return everLent;
    }

    public boolean holdAnything() {
        if (!everLent) {
            return false;
        }
        synchronized (this) {
            return loans.stream().anyMatch(loan -> !loan.extents().isEmpty());
        }
    }

    /** Begins a loan by the calling thread. Extents that overlap become one, since analysis takes two for disjoint. */
    public synchronized void begin(List<Extent> extents, List<Extent> unwritable) {
        List<Extent> merged = new ArrayList<>(extents);
        merged.sort(BY_START);
        for (int i = 1; i < merged.size(); ) {
            Extent earlier = merged.get(i - 1);
            if (merged.get(i).start() < earlier.end() || merged.get(i).start() == earlier.start()) {
                merged.set(i - 1, earlier.with(merged.remove(i)));
            } else {
                i++;
            }
        }
        loans.add(new Loan(Thread.currentThread(), merged, unwritable));
        everLent = true;
    }

    /** Ends the calling thread's latest loan. */
    public synchronized void end() {
        int index = loans.size() - 1;
        while (!loans.get(index).lender().equals(Thread.currentThread())) {
            index--;
        }
        loans.remove(index);
    }

    /** The lent extent that holds the address, or is empty and lies there. The calling thread's own come first. */
    public @Nullable Extent containing(long address) {
        return everLent ? search(address) : null;
    }

    private synchronized @Nullable Extent search(long address) {
        Extent found = null;
        for (int i = loans.size() - 1; i >= 0; i--) {
            for (Extent extent : loans.get(i).extents()) {
                if (extent.start() == address || (extent.start() < address && address < extent.end())) {
                    if (loans.get(i).lender().equals(Thread.currentThread())) {
                        return extent;
                    }
                    found = extent;
                }
            }
        }
        return found;
    }

    /** Whether the memory is lent as a constant that the host cannot write. */
    public boolean isUnwritable(long start, long end) {
        if (!everLent) {
            return false;
        }
        synchronized (this) {
            for (Loan loan : loans) {
                for (Extent extent : loan.unwritable()) {
                    if (extent.contains(start, end)) {
                        return true;
                    }
                }
            }
            return false;
        }
    }

    /** Notes a block that stands in for an array of the caller's, and holds its values only while it is lent. */
    public synchronized void addStandIn(Extent block) {
        standIns.put(block.start(), block);
    }

    public synchronized void removeStandIn(Extent block) {
        standIns.remove(block.start());
    }

    public synchronized boolean isInStandIn(long address) {
        Map.Entry<Long, Extent> below = standIns.floorEntry(address);
        return below != null && address < below.getValue().end();
    }
}
