package org.accrun.runtime.memory;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Type;

/**
 * Which bytes of one cached copy hold the host's values, and which the host has yet to get. All addresses are the host's.
 *
 * <p>Bytes are <em>kept</em> when they stay valid until the host writes them: they are watched, or constant. Others are only
 * <em>lent</em> to one region. A snapshot of those tells the next region whether they are still the same, and tells which of
 * them a kernel has changed.
 */
public final class Validity {
    private final HostWatch watch;
    private final Extent extent;
    private final Ranges kept = new Ranges();
    private final Ranges watched = new Ranges();
    private final Ranges lent = new Ranges();

    /** Watched or lent bytes that a kernel may have written. */
    private final Ranges newer = new Ranges();

    /** Where the snapshot holds what the device had before the bytes became newer. */
    private final Ranges remembered = new Ranges();

    private long snapshot;

    public Validity(HostWatch watch, Extent extent) {
        this.watch = watch;
        this.extent = extent;
    }

    public boolean isKept(long from, long to) {
        return kept.contains(from, to);
    }

    public boolean isWatched(long from, long to) {
        return watched.contains(from, to);
    }

    public boolean isNewer(long from, long to) {
        return newer.contains(from, to);
    }

    public boolean hasNewer(long from, long to) {
        return newer.meets(from, to);
    }

    public boolean isRemembered(long from, long to) {
        return remembered.contains(from, to);
    }

    public List<Extent> remembered(Extent part) {
        return remembered.within(part.start(), part.end());
    }

    public List<Extent> notRemembered(Extent part) {
        return remembered.gaps(part.start(), part.end());
    }

    public List<Extent> notWatched(long from, long to) {
        return watched.gaps(from, to);
    }

    /** Whether the device's memory holds nothing that a later region could use. */
    public boolean isWorthless() {
        return kept.isEmpty() && remembered.isEmpty();
    }

    /** What is neither kept nor lent. */
    public List<Extent> missing(long from, long to) {
        List<Extent> missing = new ArrayList<>(2);
        for (Extent gap : kept.gaps(from, to)) {
            missing.addAll(lent.gaps(gap.start(), gap.end()));
        }
        return missing;
    }

    public List<Extent> notKept(long from, long to) {
        return kept.gaps(from, to);
    }

    public boolean hasAny(long from, long to) {
        return kept.meets(from, to) || lent.meets(from, to) || remembered.meets(from, to);
    }

    public boolean hasLoans() {
        return !lent.isEmpty();
    }

    public boolean hasWatched() {
        return !watched.isEmpty();
    }

    public List<Extent> newer(long from, long to) {
        return newer.within(from, to);
    }

    public List<Extent> lent() {
        return lent.all();
    }

    /** Whether the host still has what the device was last given. */
    public boolean isUnchanged(long from, long to) {
        return remembered.contains(from, to)
                && HostMemory.at(from, to - from).mismatch(HostMemory.at(inSnapshot(from), to - from)) < 0;
    }

    /** Keeps missing bytes by watching them, and returns whether that is possible now. */
    public boolean watch(Extent bytes, HostWatch.Keeper device) {
        if (!watch.admits(device)) {
            return false;
        }
        watch.writes.set(bytes.start(), bytes.end());
        if (!watch.admits(device)) {
            watch.writes.clear(bytes.start(), bytes.end());
            return false;
        }
        watched.add(bytes.start(), bytes.end());
        keep(bytes);
        return true;
    }

    /** Keeps missing bytes that cannot change. */
    public void keep(Extent bytes) {
        kept.add(bytes.start(), bytes.end());
    }

    public void lend(Extent bytes) {
        lent.add(bytes.start(), bytes.end());
    }

    /** Takes the host's bytes into the snapshot, and returns their address there. */
    public long remember(Extent bytes) {
        if (snapshot == 0 && (snapshot = Libc.malloc(extent.bytes())) == 0) {
            throw Failure.machine("out of host memory while copying " + extent.bytes() + " bytes to the device");
        }
        HostMemory.copy(inSnapshot(bytes.start()), bytes.start(), bytes.bytes());
        remembered.add(bytes.start(), bytes.end());
        return inSnapshot(bytes.start());
    }

    public void forget(long from, long to) {
        remembered.remove(from, to);
    }

    /** Notes that a kernel may write these bytes, as far as they are valid and can change. */
    public void written(long from, long to) {
        for (Extent part : watched.within(from, to)) {
            newer.gaps(part.start(), part.end()).forEach(gap -> watch.reads.set(gap.start(), gap.end()));
            newer.add(part.start(), part.end());
        }
        lent.within(from, to).forEach(part -> newer.add(part.start(), part.end()));
    }

    /** Gives the host the bytes at {@code source} that differ from the snapshot, so that others may change the rest. */
    public void merge(long from, long to, long source) {
        long before = inSnapshot(from);
        for (long at = 0, bytes = to - from; at < bytes; ) {
            long differing = at + 8 <= bytes ? HostMemory.word(source + at) ^ HostMemory.word(before + at) : 0;
            // Either no byte of the word has changed, or none is the same.
            if (at + 8 <= bytes
                    && (differing == 0
                            || ((differing - 0x0101010101010101L) & ~differing & 0x8080808080808080L) == 0)) {
                if (differing != 0) {
                    HostMemory.setWord(from + at, HostMemory.word(source + at));
                }
                at += 8;
                continue;
            }
            for (long end = Math.min(bytes, at + 8); at < end; at++) {
                long value = HostMemory.load(source + at, Type.I8);
                if (value != HostMemory.load(before + at, Type.I8)) {
                    HostMemory.store(from + at, Type.I8, value);
                }
            }
        }
        HostMemory.copy(before, source, to - from);
    }

    /** Notes that the host has these bytes, or no longer wants them. */
    public void fetched(long from, long to) {
        for (Extent part : newer.within(from, to)) {
            watched.within(part.start(), part.end()).forEach(marked -> watch.reads.clear(marked.start(), marked.end()));
        }
        newer.remove(from, to);
    }

    public void invalidate(long from, long to) {
        fetched(from, to);
        watched.within(from, to).forEach(part -> watch.writes.clear(part.start(), part.end()));
        for (Ranges ranges : List.of(watched, kept, lent, remembered)) {
            ranges.remove(from, to);
        }
    }

    /** Ends the loans, which hold nothing newer. The snapshot stays only if it is wanted. */
    public void endLoans(boolean keepSnapshot) {
        lent.clear();
        if (!keepSnapshot && snapshot != 0) {
            remembered.clear();
            Libc.free(snapshot);
            snapshot = 0;
        }
    }

    /** Takes over from a copy that lies inside this one, and whose bytes the device has moved here. The marks stay. */
    public void inherit(Validity old) {
        kept.addAll(old.kept);
        watched.addAll(old.watched);
        lent.addAll(old.lent);
        newer.addAll(old.newer);
        for (Extent part : old.remembered.all()) {
            snapshot = snapshot == 0 ? Libc.malloc(extent.bytes()) : snapshot;
            if (snapshot != 0) {
                HostMemory.copy(inSnapshot(part.start()), old.inSnapshot(part.start()), part.bytes());
                remembered.add(part.start(), part.end());
            }
        }
        old.endLoans(false);
        List.of(old.kept, old.watched, old.newer, old.remembered).forEach(Ranges::clear);
    }

    private long inSnapshot(long address) {
        return snapshot + address - extent.start();
    }
}
