package org.accrun.runtime.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.accrun.runtime.report.Traffic;
import org.jspecify.annotations.Nullable;

/** The data that a launch uses. It is asked again at the next launch, and answers at once if nothing has happened since. */
public final class Needs {
    /** With more than this, they are not gone through one by one while nothing changes. */
    private static final int FEW = 16;

    /**
     * Host addresses in a mapping or a cached copy.
     *
     * @param terms null for a mapping
     *
     */
    private record Need(
            Mapping mapping,
            long from,
            long to,
            boolean written,
            @Nullable Terms terms) {}

    private final DeviceMemory memory;
    private final List<Need> all = new ArrayList<>();
    private final List<Traffic> accounts = new ArrayList<>();
    private long[] asked = new long[4];
    private boolean cachedAny;

    /** The device's disturbances when each of these was last done in full. */
    private long providedAt = -1;

    private long heldAt = -1;
    private long committedAt = -1;

    public Needs(DeviceMemory memory) {
        this.memory = memory;
    }

    /** Comes before a kernel's pointers are translated, since a cached copy may move. */
    public static void prepareWrite(DeviceMemory memory, Mapping mapping, long from, long to, ActivityQueue queue) {
        if (mapping.copy.cached != null && !mapping.writesThrough) {
            memory.residency().diverge(mapping, from, to, queue);
            mapping.passing = false;
        }
    }

    /** Part of a mapping, of which only its presence matters. */
    void add(Mapping mapping, long from, long to) {
        add(mapping, from, to, false, false);
    }

    /** Part of a mapping. {@code followed} tells that the launch has seen to the pointers in it. */
    public void add(Mapping mapping, long from, long to, boolean written, boolean followed) {

        mapping.copy.linked |= followed;
        if (mapping.passing && mapping.copy.cached instanceof CachedCopy cached) {
            cachedAny = true;
            all.add(new Need(
                    cached.mapping, Math.max(from, mapping.start()), Math.min(to, mapping.end()), written, null));
        }
        all.add(new Need(mapping, from, to, written, null));
    }

    /** Part of a cached copy. */
    public void add(CachedCopy copy, long from, long to, boolean written, Terms terms, boolean followed) {
        copy.mapping.copy.linked |= followed;
        cachedAny = true;
        all.add(new Need(copy.mapping, from, to, written, terms));
    }

    /** Counts bytes that copying at once would move for each launch. */
    public void spare(Traffic traffic, long bytes) {
        if (!accounts.contains(traffic)) {
            accounts.add(traffic);
            asked = Arrays.copyOf(asked, accounts.size());
        }
        asked[accounts.indexOf(traffic)] += bytes;
    }

    /** Sends the device what it lacks. The host may change its memory as soon as this returns. */
    public void provide(ActivityQueue queue) {
        memory.cache().pin(this);
        if (providedAt == memory.disturbances()) {
            return;
        }
        Parcels uploads = new Parcels(memory);
        boolean lasting = true;
        for (Need need : all) {
            if (need.terms() instanceof Terms terms && need.mapping().copy.cached instanceof CachedCopy copy) {
                memory.residency().provide(copy, need.from(), need.to(), terms, uploads, queue);
                lasting &= copy.validity.isKept(need.from(), need.to());
            }
        }
        if (uploads.send(queue)) {
            queue.finish();
        }
        providedAt = lasting && isIntact() ? memory.disturbances() : -1;
    }

    /** The same as {@link #isIntact}, but that passing mappings need not be there. */
    boolean remain() {
        return all.stream().noneMatch(need -> need.mapping().removed && !need.mapping().passing);
    }

    /** Whether all of its mappings and copies are still there. */
    public boolean isIntact() {
        return providedAt == memory.disturbances() || all.stream().noneMatch(need -> need.mapping().removed);
    }

    /** Whether a kernel could start with no more sent than a few bytes, and leave nothing to fetch. Passing mappings need not be there. */
    public boolean hold(ActivityQueue queue) {
        memory.cache().pin(this);
        if (heldAt == memory.disturbances()) {
            return true;
        }
        boolean lasting = true;
        for (int i = 0; i < all.size(); i++) {
            Need need = all.get(i);
            if (need.mapping().removed && !need.mapping().passing) {
                return false;
            }
            if (cached(need) instanceof CachedCopy copy && !copy.validity.isKept(need.from(), need.to())) {
                if (need.written() || !copy.refresh(need.from(), need.to(), memory, queue)) {
                    return false;
                }
                lasting = false;
            }
        }
        heldAt = lasting ? memory.disturbances() : -1;
        return true;
    }

    /** Has the queue wait for other queues' work on the data. */
    public void order(ActivityQueue queue) {
        ActivityQueues queues = memory.queues();
        if ((all.size() > FEW || (!cachedAny && queue.isSynchronous())) && queues.isOnlyUser(queue)) {
            queues.useAll(queue);
            return;
        }
        for (int i = 0; i < all.size(); i++) {
            Need need = all.get(i);
            if (cached(need) instanceof CachedCopy copy) {
                queues.order(copy, need.written(), queue);
                copy.lastUse = memory.cache().epoch();
            } else {
                queues.use(need.mapping(), queue);
            }
        }
    }

    /** Notes that the kernel is about to start. Nothing may be fetched until it has. */
    public void commit() {
        for (int i = 0; i < accounts.size(); i++) {
            accounts.get(i).spared().count(asked[i]);
        }
        if (committedAt == memory.disturbances()) {
            return;
        }
        for (int i = 0; i < all.size(); i++) {
            Need need = all.get(i);
            if (!need.written()) {
                continue;
            }
            if (cached(need) instanceof CachedCopy copy) {
                copy.validity.written(need.from(), need.to());
                Terms terms = need.terms();
                copy.traffic = terms == null ? copy.traffic : terms.traffic();
            } else {
                need.mapping().written(need.from(), need.to());
            }
        }
        committedAt = memory.disturbances();
    }

    void stamp(long epoch) {
        for (Need need : all) {
            if (cached(need) instanceof CachedCopy copy) {
                copy.lastUse = epoch;
            }
        }
    }

    private static @Nullable CachedCopy cached(Need need) {
        CachedCopy copy = need.mapping().copy.cached;
        return copy != null && copy.mapping == need.mapping() ? copy : null;
    }
}
