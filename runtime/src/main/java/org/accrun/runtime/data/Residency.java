package org.accrun.runtime.data;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.memory.Allocation;
import org.accrun.runtime.memory.Allocations;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostWatch;
import org.accrun.runtime.memory.Validity;
import org.accrun.runtime.report.Traffic;
import org.jspecify.annotations.Nullable;

/** Moves bytes between the host and one device's cached copies, when the other side needs them and not before. */
public final class Residency implements HostWatch.Keeper {
    /** Up to this size, comparing a copy with the host's memory costs less than sending it again. */
    private static final long COMPARED_BYTES = 256 << 10;

    /** Less than this, used once, is copied at once: that costs little, and host code then has nothing to check. */
    private static final long WATCHED_AT_ONCE_BYTES = 32 << 10;

    private final DeviceMemory memory;
    private final Cache cache;
    private final Allocations allocations;
    private final HostWatch watch;
    private final Object monitor;
    private final boolean eager;
    private final Consumer<Extent> onEnd = this::freed;
    private final Set<CachedCopy> lenders = new LinkedHashSet<>();
    private boolean closed;

    /** With {@code eager}, only constants outlast a region. {@code monitor} is the device's. */
    Residency(DeviceMemory memory, Cache cache, Allocations allocations, Object monitor, boolean eager) {
        this.memory = memory;
        this.cache = cache;
        this.allocations = allocations;
        this.watch = allocations.watch();
        this.monitor = monitor;
        this.eager = eager;
    }

    /**
     * The terms for data that has no clause.
     *
     * @param guessed its ends may lie in memory that is not its own
     * @param linked a pointer in data leads to it
     */
    public Terms terms(Extent extent, boolean guessed, boolean linked, boolean written, Traffic traffic) {
        Allocation allocation = holding(extent);
        boolean again = allocation != null && allocation.isUsedAgain(extent.start(), extent.end());
        return new Terms(
                allocation,
                !eager
                        && watch.canWatch(allocation)
                        && (linked
                                || extent.bytes() >= WATCHED_AT_ONCE_BYTES
                                || (again && (written || !travels(allocation)))),
                guessed || linked || watch.isThreaded() || (allocation != null && allocation.hasEscaped()),
                traffic);
    }

    /** The terms for the data of a clause, which is watched from its second mapping on. */
    Terms clauseTerms(Extent extent, boolean written, Traffic traffic) {
        Allocation allocation = eager ? null : holding(extent);
        return new Terms(
                allocation,
                allocation != null
                        && allocation.isUsedAgain(extent.start(), extent.end())
                        && watch.canWatch(allocation)
                        && (written || !travels(allocation)),
                false,
                traffic);
    }

    /** Little data that the host keeps changing goes with each launch that finds it changed, which is cheaper than to watch it. */
    private static boolean travels(@Nullable Allocation allocation) {
        return allocation != null && Transfers.takesAtOnce(allocation.extent().bytes()) && allocation.isRestless();
    }

    /** Lends a kernel bytes again that could never be watched, such as a local array's. Returns false if that takes a search. */
    boolean lendAgain(CachedCopy copy, long from, long to, ActivityQueue queue) {
        Extent bytes = new Extent(from, to);
        if (watch.canWatch(allocations.at(from))
                || copy.mapping.copy.holders > 1
                || copy.mapping.copy.hasLinks()
                || !copy.validity.missing(from, to).equals(List.of(bytes))
                || !copy.refresh(from, to, memory, queue)) {
            return false;
        }
        copy.validity.lend(bytes);
        lenders.add(copy);
        return true;
    }

    boolean compares(long bytes) {
        return !eager && bytes <= COMPARED_BYTES;
    }

    private @Nullable Allocation holding(Extent extent) {
        Allocation allocation = allocations.at(extent.start());
        return allocation != null && extent.end() <= allocation.extent().end() ? allocation : null;
    }

    /** Makes part of a copy valid, once the uploads have been sent. */
    void provide(CachedCopy copy, long from, long to, Terms terms, Parcels uploads, ActivityQueue queue) {
        Validity validity = copy.validity;
        copy.lastUse = cache.epoch();
        for (Extent gap : validity.missing(from, to)) {
            memory.queues().settleHost(gap.start(), gap.end());
            watch.before(HostAccess.READ, gap.start(), gap.end());
            boolean kept = terms.isConstant() || keep(copy, gap, terms);
            if (terms.isConstant()) {
                validity.keep(gap);
            } else if (!kept) {
                validity.lend(gap);
                lenders.add(copy);
            }
            if (terms.allocation() instanceof Allocation allocation) {
                allocation.onEnd(onEnd);
            }
            boolean unchanged = validity.isUnchanged(gap.start(), gap.end());
            boolean remembers = !kept
                    && (terms.guarded()
                            || watch.isThreaded()
                            || compares(copy.mapping.section().bytes()));
            if (!remembers) {
                validity.forget(gap.start(), gap.end());
            }
            if (!unchanged) {
                memory.queues().order(copy, true, queue);
                terms.traffic().spared().count(-gap.bytes());
                uploads.add(copy.mapping, gap, remembers ? validity.remember(gap) : gap.start(), terms.traffic());
            }
        }
    }

    private boolean keep(CachedCopy copy, Extent gap, Terms terms) {
        return terms.watched() && watch.canWatch(terms.allocation()) && copy.validity.watch(gap, this);
    }

    /** Gives a library a managed block on the device, where it stays until the host or a region uses it. Returns the shift. */
    public long handOver(Section section, Traffic traffic, ActivityQueue queue) {
        Terms terms = terms(section.extent(), false, true, true, traffic);
        cache.cover(List.of(new Cache.Request(section, terms)), queue);
        CachedCopy copy = Objects.requireNonNull(cache.containing(section.start()));
        Needs needs = new Needs(memory);
        needs.add(copy, section.start(), section.end(), true, terms, false);
        needs.order(queue);
        needs.provide(queue);
        if (!copy.validity.isWatched(section.start(), section.end())) {
            throw Failure.program(Diagnostic.error(
                            section.position(),
                            section.name()
                                    + " is managed, but cannot stay on the device for a library here; build without -gpu=managed, and give it a data clause")
                    .about(section.name()));
        }
        needs.commit();
        copy.handedOver = true;
        return copy.mapping.shift();
    }

    void noteLoans(CachedCopy copy) {
        if (copy.validity.hasLoans()) {
            lenders.add(copy);
        }
    }

    /** Ends a region or a directive: the host gets what kernels wrote of the bytes that were only lent. */
    public void settle(ActivityQueue queue) {
        if (!lenders.isEmpty()) {
            lenders.removeIf(copy -> copy.mapping.removed);
            Parcels downloads = new Parcels(memory);
            lenders.forEach(copy -> copy.validity.lent().forEach(part -> collect(copy, part, downloads)));
            try {
                fetch(downloads);
            } finally {
                endLoans(queue);
            }
        }
        cache.nextEpoch(queue);
    }

    private void endLoans(ActivityQueue queue) {
        for (CachedCopy copy : lenders) {
            // Only a region that has failed leaves anything newer.
            copy.validity.lent().stream()
                    .filter(part -> copy.validity.hasNewer(part.start(), part.end()))
                    .forEach(part -> copy.validity.invalidate(part.start(), part.end()));
            copy.validity.endLoans(compares(copy.mapping.section().bytes()));
            if (copy.validity.isWorthless()) {
                cache.remove(copy, queue);
            }
        }
        lenders.clear();
    }

    /** Comes before the runtime itself uses the host's memory in a region, where lent bytes may be newer too. */
    public void beforeHost(HostAccess access, long from, long to) {
        watch.before(access, from, to);
        if (!lenders.isEmpty()) {
            for (CachedCopy copy : cache.overlapping(from, to)) {
                if (access != HostAccess.READ || copy.validity.hasNewer(from, to)) {
                    release(
                            List.of(copy),
                            _ -> access == HostAccess.READ ? copy.mapping.copy.extent : new Extent(from, to),
                            access);
                }
            }
        }
    }

    @Override
    public void reach(long from, long to, HostAccess access) {
        if (access != HostAccess.READ && allocations.at(from) instanceof Allocation changed) {
            changed.noteChange();
        }
        synchronized (monitor) {
            for (CachedCopy copy : closed ? List.<CachedCopy>of() : cache.overlapping(from, to)) {
                Extent part = new Extent(from, to).within(copy.mapping.copy.extent);
                if (copy.mapping.removed || (access == HostAccess.READ && !copy.validity.hasNewer(from, to))) {
                    continue;
                } else if (access == HostAccess.OVERWRITE) {
                    release(List.of(copy), _ -> part, access);
                    continue;
                }
                DeviceCopy.Share share = Objects.requireNonNull(copy.mapping.copy.share);
                long shift = copy.mapping.shift();
                Extent window = share.window
                        .around(part.start() + shift, part.end() + shift, cache.epoch())
                        .within(share.block.extent());
                release(cache.onDevice(window), each -> window.moved(-each.mapping.shift()), access);
            }
        }
    }

    @Override
    public void surrender() {
        synchronized (monitor) {
            if (!closed) {
                giveUp(cache.all().stream()
                        .filter(copy -> copy.validity.hasWatched() && !copy.handedOver)
                        .toList());
                memory.makeWay();
            }
        }
    }

    /** Fetches what is newer in the copies, and removes them. */
    void giveUp(List<CachedCopy> copies) {
        release(copies, copy -> copy.mapping.copy.extent, HostAccess.WRITE);
    }

    /** Lets the host have a part of each copy. */
    private void release(
            List<CachedCopy> copies, java.util.function.Function<CachedCopy, Extent> parts, HostAccess access) {
        Parcels downloads = new Parcels(memory);
        for (CachedCopy copy : access == HostAccess.OVERWRITE ? List.<CachedCopy>of() : copies) {
            collect(copy, parts.apply(copy), downloads);
        }
        fetch(downloads);
        for (CachedCopy copy : access == HostAccess.READ ? List.<CachedCopy>of() : copies) {
            invalidate(copy, parts.apply(copy));
            if (copy.validity.isWorthless() && !copy.validity.hasLoans()) {
                cache.remove(copy, memory.queues().synchronous());
            }
        }
    }

    private void invalidate(CachedCopy copy, Extent part) {
        copy.validity.invalidate(part.start(), part.end());
        memory.disturb();
        copy.handedOver = false;
        if (!copy.mapping.copy.links(part.start(), part.end()).isEmpty()) {
            memory.relink();
        }
    }

    private static void collect(CachedCopy copy, Extent part, Parcels downloads) {
        for (Extent newer : copy.validity.newer(part.start(), part.end())) {
            copy.traffic.spared().count(-newer.bytes());
            copy.validity
                    .notRemembered(newer)
                    .forEach(run -> downloads.add(copy.mapping, run, run.start(), copy.traffic));
            copy.validity
                    .remembered(newer)
                    .forEach(run -> downloads.add(copy.mapping, run, Parcels.ELSEWHERE, copy.traffic));
        }
    }

    private void fetch(Parcels downloads) {
        if (downloads.isEmpty()) {
            return;
        }
        memory.disturb();
        List<Parcels.Parcel> parcels = List.copyOf(downloads.all());
        for (Parcels.Parcel parcel : parcels) {
            memory.queues().settleHost(parcel.start(), parcel.end());
            for (Extent lent : validity(parcel).notWatched(parcel.start(), parcel.end())) {
                watch.before(HostAccess.WRITE, lent.start(), lent.end()); // another device may watch them
            }
        }
        ActivityQueue queue = memory.queues().synchronous();
        downloads.receive(queue, (parcel, image) -> validity(parcel).merge(parcel.start(), parcel.end(), image));
        queue.finish();
        for (Parcels.Parcel parcel : parcels) {
            validity(parcel).fetched(parcel.start(), parcel.end());
            if (parcel.host() != Parcels.ELSEWHERE) {
                validity(parcel).forget(parcel.start(), parcel.end());
            }
        }
    }

    private static Validity validity(Parcels.Parcel parcel) {
        return Objects.requireNonNull(parcel.mapping().copy.cached).validity;
    }

    private void freed(Extent block) {
        synchronized (monitor) {
            List<CachedCopy> copies = closed ? List.of() : cache.overlapping(block.start(), block.end());
            if (copies.stream().anyMatch(copy -> !block.contains(copy.mapping.start(), copy.mapping.end()))) {
                memory.rearrange();
            }
            release(copies, _ -> block, HostAccess.OVERWRITE);
        }
    }

    /** Comes before the program changes a mapping's bytes on the device, which are then no longer the host's. */
    public void diverge(Mapping mapping, long from, long to, ActivityQueue queue) {
        CachedCopy copy = mapping.copy.cached;
        Extent part = new Extent(from, to).within(mapping.section().extent());
        if (copy == null || !copy.validity.hasAny(part.start(), part.end())) {
            return;
        }
        if (!copy.validity.hasNewer(part.start(), part.end()) || !cache.duplicate(copy, queue)) {
            memory.queues().order(copy, true, queue);
            release(List.of(copy), _ -> mapping.section().extent(), HostAccess.WRITE);
        }
    }

    /** Copies out of a mapping that ends, by leaving its bytes in the cache. Returns false if the host needs them now. */
    boolean adopt(Mapping mapping, Extent part, Terms terms, ActivityQueue queue) {
        // The block may have been freed while it was mapped.
        if (!terms.watched()
                || mapping.exposed
                || mapping.hasAttachments()
                || holding(part) != terms.allocation()
                || !watch.canWatch(terms.allocation())
                || !watch.admits(this)) {
            return false;
        }
        CachedCopy copy =
                mapping.copy.cached != null ? mapping.copy.cached : moveIn(mapping, part, terms.traffic(), queue);
        Objects.requireNonNull(terms.allocation()).onEnd(onEnd);
        memory.queues().order(copy, true, queue);
        copy.traffic = terms.traffic();
        copy.lastUse = cache.epoch();
        for (Extent gap : copy.validity.notKept(part.start(), part.end())) {
            invalidate(copy, gap);
            if (!copy.validity.watch(gap, this)) {
                return false;
            }
            copy.validity.written(gap.start(), gap.end());
        }
        terms.traffic().spared().count(part.bytes());
        return true;
    }

    private CachedCopy moveIn(Mapping mapping, Extent part, Traffic traffic, ActivityQueue queue) {
        Extent whole = mapping.copy.extent;
        CachedCopy old = cache.containing(part.start());
        if (old != null && old.mapping.contains(part.start(), part.end()) && old.mapping.copy.holders == 1) {
            if (!part.equals(whole) || !whole.equals(old.mapping.copy.extent)) {
                memory.queues().order(old, true, queue);
                memory.transfers().within(mapping, old.mapping, part.start(), part.end(), queue);
                old.validity.forget(part.start(), part.end());
                old.validity.written(part.start(), part.end());
                return old;
            }
            CachedCopy copy = cache.wrap(mapping.section(), mapping.copy, traffic);
            old.validity.endLoans(false);
            copy.validity.inherit(old.validity);
            copy.validity.written(part.start(), part.end());
            cache.remove(old, queue);
            cache.add(copy);
            return copy;
        }
        release(cache.overlapping(part.start(), part.end()), _ -> part, HostAccess.OVERWRITE);
        giveUp(cache.overlapping(whole.start(), whole.end()));
        CachedCopy copy = cache.wrap(mapping.section(), mapping.copy, traffic);
        cache.add(copy);
        return copy;
    }

    void close() {
        closed = true;
        cache.all().forEach(copy -> copy.validity.endLoans(false));
    }
}
