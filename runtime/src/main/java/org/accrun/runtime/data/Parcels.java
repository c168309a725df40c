package org.accrun.runtime.data;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.Libc;
import org.accrun.runtime.report.Traffic;
import org.jspecify.annotations.Nullable;

/** Transfers that are gathered first, so that those to neighbouring device memory, such as a matrix's rows, become one. */
public final class Parcels {
    /** In place of a host address: the bytes are for the receiver. */
    public static final long ELSEWHERE = 0;

    /** A larger piece is worth a transfer of its own. */
    private static final long JOINED_BYTES = 1 << 20;

    private static final long BUFFER_BYTES = 64 << 20;
    private static final long SKIPPED_BYTES = 4 << 10;

    /**
     * The bytes of a mapping at the host addresses from {@code start} to {@code end}.
     *
     * @param host where they lie on the host, or are to
     * @param traffic null for the runtime's own bookkeeping
     */
    public record Parcel(
            Mapping mapping,
            long start,
            long end,
            long host,
            @Nullable Traffic traffic) {
        long deviceStart() {
            return start + mapping.shift();
        }

        long deviceEnd() {
            return end + mapping.shift();
        }
    }

    private final DeviceMemory memory;
    private final List<Parcel> parcels = new ArrayList<>();

    public Parcels(DeviceMemory memory) {
        this.memory = memory;
    }

    public void add(Mapping mapping, Extent part, long host, @Nullable Traffic traffic) {
        parcels.add(new Parcel(mapping, part.start(), part.end(), host, traffic));
    }

    boolean isEmpty() {
        return parcels.isEmpty();
    }

    List<Parcel> all() {
        return parcels;
    }

    /** Uploads all. Returns whether the queue may read the host's memory after this call. */
    boolean send(ActivityQueue queue) {
        boolean readsLater = false;
        for (List<Parcel> group : groups(Parcels::onlyPaddingBetween)) {
            if (group.size() == 1) {
                Parcel parcel = group.getFirst();
                memory.transfers().upload(parcel, queue);
                readsLater |= !Transfers.takesAtOnce(parcel.end() - parcel.start());
                if (parcel.host() != parcel.start() && readsLater) {
                    queue.finish();
                }
                continue;
            }
            throughBuffer(group, queue, buffer -> {
                for (Parcel parcel : group) {
                    HostMemory.copy(image(group, parcel, buffer), parcel.host(), parcel.end() - parcel.start());
                    memory.transfers().overwritten(parcel.mapping(), parcel.start(), parcel.end());
                }
                memory.transfers().bulk(group, buffer, true, queue);
            });
        }
        parcels.clear();
        return readsLater;
    }

    void receive(ActivityQueue queue) {
        receive(queue, (_, _) -> {});
    }

    /** Downloads all, with the program's pointers in place of the device's. The receiver gets those that go {@link #ELSEWHERE}. */
    void receive(ActivityQueue queue, ObjLongConsumer<Parcel> receiver) {
        for (List<Parcel> group : groups(Parcels::areNear)) {
            Parcel first = group.getFirst();
            if (group.size() == 1
                    && first.host() == first.start()
                    && !first.mapping().copy.hasLinks()) {
                memory.transfers().download(first, queue);
                continue;
            }
            read(group, queue, (parcel, image) -> {
                parcel.mapping().copy.restorePointers(parcel.start(), parcel.end(), image);
                if (parcel.host() == ELSEWHERE) {
                    receiver.accept(parcel, image);
                    return;
                }
                for (Extent run : parcel.mapping().unattached(parcel.start(), parcel.end())) {
                    HostMemory.copy(run.start(), image + run.start() - parcel.start(), run.bytes());
                }
            });
        }
        parcels.clear();
    }

    /** Shows the receiver the bytes as the device has them. */
    public void inspect(ActivityQueue queue, ObjLongConsumer<Parcel> receiver) {
        groups(Parcels::areNear).forEach(group -> read(group, queue, receiver));
        parcels.clear();
    }

    /** Sets each parcel's word on the device to its {@link Parcel#host}. No other queue may be writing near them. */
    void patch(ActivityQueue queue) {
        for (List<Parcel> group : groups(Parcels::areNear)) {
            throughBuffer(group, queue, buffer -> {
                if (span(group).bytes() > (long) Long.BYTES * group.size()) {
                    memory.transfers().bulk(group, buffer, false, queue);
                }
                for (Parcel parcel : group) {
                    HostMemory.setWord(image(group, parcel, buffer), parcel.host());
                    parcel.mapping().written(parcel.start(), parcel.end());
                }
                memory.transfers().bulk(group, buffer, true, queue);
            });
        }
        parcels.clear();
    }

    private void read(List<Parcel> group, ActivityQueue queue, ObjLongConsumer<Parcel> receiver) {
        throughBuffer(group, queue, buffer -> {
            memory.transfers().bulk(group, buffer, false, queue);
            group.forEach(parcel -> receiver.accept(parcel, image(group, parcel, buffer)));
        });
    }

    private void throughBuffer(List<Parcel> group, ActivityQueue queue, LongConsumer transfer) {
        long bytes = span(group).bytes();
        long buffer = Libc.malloc(bytes);
        if (buffer == 0) {
            throw Failure.machine("out of host memory: a copy needs a buffer of " + Sizes.inWords(bytes));
        }
        try {
            group.forEach(parcel -> memory.queues().use(parcel.mapping(), queue));
            transfer.accept(buffer);
        } finally {
            Libc.free(buffer);
        }
    }

    static Extent span(List<Parcel> group) {
        return new Extent(
                group.getFirst().deviceStart(),
                group.stream().mapToLong(Parcel::deviceEnd).max().orElseThrow());
    }

    private static long image(List<Parcel> group, Parcel parcel, long buffer) {
        return buffer + parcel.deviceStart() - group.getFirst().deviceStart();
    }

    private List<List<Parcel>> groups(java.util.function.BiPredicate<Parcel, Parcel> joins) {
        if (parcels.size() <= 1) {
            return parcels.isEmpty() ? List.of() : List.of(List.of(parcels.getFirst()));
        }
        // Otherwise the order of the clauses is kept.
        IdentityHashMap<Object, Integer> blocks = new IdentityHashMap<>();
        parcels.forEach(parcel -> blocks.putIfAbsent(parcel.mapping().copy.share, blocks.size()));
        parcels.sort(Comparator.comparingInt((Parcel parcel) -> blocks.getOrDefault(parcel.mapping().copy.share, 0))
                .thenComparingLong(Parcel::deviceStart));
        // A tool that follows each mapping's state needs to hear of each copy.
        boolean apart = memory.observer() instanceof Listener observer && observer.copiesAtOnce();
        List<List<Parcel>> groups = new ArrayList<>();
        Parcel last = null;
        for (Parcel next : parcels) {
            if (last == null
                    || (apart && next.traffic() != null)
                    || next.mapping().copy.share == null
                    || next.mapping().copy.share != last.mapping().copy.share
                    || Math.max(last.end() - last.start(), next.end() - next.start()) > JOINED_BYTES
                    || next.deviceEnd() - groups.getLast().getFirst().deviceStart() > BUFFER_BYTES
                    || !Objects.equals(next.traffic(), last.traffic())
                    || !joins.test(last, next)) {
                groups.add(new ArrayList<>());
            }
            groups.getLast().add(next);
            last = next;
        }
        return groups;
    }

    private static boolean areNear(Parcel first, Parcel second) {
        return second.deviceStart() - first.deviceEnd() <= SKIPPED_BYTES;
    }

    private static boolean onlyPaddingBetween(Parcel first, Parcel second) {
        DeviceCopy before = first.mapping().copy;
        DeviceCopy after = second.mapping().copy;
        return !first.mapping().hasAttachments()
                && !second.mapping().hasAttachments()
                && (first.deviceEnd() == second.deviceStart()
                        || (first.end() == before.extent.end()
                                && second.start() == after.extent.start()
                                && before.room.end() == after.room.start()));
    }
}
