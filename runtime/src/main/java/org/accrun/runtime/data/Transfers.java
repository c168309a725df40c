package org.accrun.runtime.data;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.memory.Allocations;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.HostWatch;
import org.accrun.runtime.memory.Loans;
import org.accrun.runtime.report.Tally;
import org.accrun.runtime.report.Traffic;
import org.jspecify.annotations.Nullable;

/** Moves bytes between the two sides of a mapping, and keeps the host's knowledge of the device's side true. */
public final class Transfers {
    private static final long POINTER = 8;

    private final DeviceMemory memory;
    private final ActivityQueues queues;
    private final Pinning pinning;
    private final Loans loans;
    private final HostWatch watch;
    private final @Nullable Listener observer;
    private long unseenWrites;
    private long launches;

    Transfers(
            DeviceMemory memory,
            ActivityQueues queues,
            Pinning pinning,
            Allocations allocations,
            @Nullable Listener observer) {
        this.loans = allocations.loans();
        this.watch = allocations.watch();
        this.memory = memory;
        this.observer = observer;
        this.pinning = pinning;
        this.queues = queues;
    }

    /** Adds host bytes to those that go to the device. Pointers that are attached there stay as they are. */
    public void toDevice(Mapping mapping, Extent part, Traffic traffic, Parcels uploads, ActivityQueue queue) {
        watch.before(HostAccess.READ, part.start(), part.end());
        memory.residency().diverge(mapping, part.start(), part.end(), queue);
        uploads.add(mapping, part, part.start(), traffic);
    }

    /** Copies host bytes to the device by themselves. */
    public void toDevice(Mapping mapping, Extent part, Traffic traffic, ActivityQueue queue) {
        Parcels uploads = new Parcels(memory);
        toDevice(mapping, part, traffic, uploads, queue);
        uploads.send(queue);
    }

    /** Adds the device's bytes to those that go to the host, except pointers that are attached there. */
    void toHost(Mapping mapping, Extent part, Traffic traffic, Parcels downloads) {
        if (!loans.isUnwritable(part.start(), part.end())) {
            watch.before(mapping.hasAttachments() ? HostAccess.WRITE : HostAccess.OVERWRITE, part.start(), part.end());
            downloads.add(mapping, part, part.start(), traffic);
        }
    }

    /** Copies between two copies of the same host addresses. */
    void within(Mapping from, Mapping to, long start, long end, ActivityQueue queue) {
        within(from.copy, to.copy, start, end, queue);
        queues.use(from, queue);
        queues.use(to, queue);
    }

    void within(DeviceCopy from, DeviceCopy to, long start, long end, ActivityQueue queue) {
        queue.submit().copyWithin(start + to.shift, start + from.shift, end - start);
        unlink(to, start, end);
        from.links(start, end).forEach(to::setLink);
    }

    /** Notes that the device's copy of these host addresses gets new contents. */
    void overwritten(Mapping mapping, long start, long end) {
        mapping.written(start, end);
        unlink(mapping.copy, start, end);
    }

    private void unlink(DeviceCopy copy, long start, long end) {
        if (copy.hasLinks() && !copy.links(start, end).isEmpty()) {
            copy.links(start, end).clear();
            memory.relink();
        }
    }

    /** Whether {@link #toDevice} is finished with so many host bytes when it returns. */
    public static boolean takesAtOnce(long bytes) {
        return bytes <= ActivityQueue.STAGED_LIMIT;
    }

    void zero(Mapping mapping, long start, long end, ActivityQueue queue) {
        memory.residency().diverge(mapping, start, end, queue);
        overwritten(mapping, start, end);
        queue.submit().zero(start + mapping.shift(), end - start);
        if (observer != null) {
            observer.on(new Event.Zeroed(memory, mapping, start, end));
        }
    }

    /** Sets the device's copy of one value. */
    public void store(Mapping mapping, long address, Type type, long bits, ActivityQueue queue) {
        memory.residency().diverge(mapping, address, address + type.bytes(), queue);
        queues.use(mapping, queue);
        long staged = queue.stage(type.bytes());
        HostMemory.store(staged, type, bits);
        send(mapping, address, staged, type.bytes(), queue);
    }

    /** Sets the device's copies of neighbouring pointers, from the one at {@code address} on. */
    void storePointers(Mapping mapping, long address, List<Long> values, ActivityQueue queue) {
        memory.residency().diverge(mapping, address, address + values.size() * POINTER, queue);
        queues.use(mapping, queue);
        int most = (int) (ActivityQueue.STAGED_LIMIT / POINTER);
        for (int first = 0; first < values.size(); first += most) {
            int count = Math.min(most, values.size() - first);
            long staged = queue.stage(count * POINTER);
            for (int i = 0; i < count; i++) {
                HostMemory.setWord(staged + i * POINTER, values.get(first + i));
            }
            send(mapping, address + first * POINTER, staged, count * POINTER, queue);
        }
    }

    /** The device's copy of the value at a host address. It waits for the queue unless the shadow has the value. */
    public long load(Mapping mapping, long address, Type type, ActivityQueue queue) {
        if (type.bytes() == POINTER && mapping.copy.link(address) instanceof DeviceCopy.Link link) {
            return link.host();
        }
        long offset = address - mapping.start();
        MemorySegment line = shadow(mapping).line(offset);
        if (line == null) {
            long lineStart = offset - offset % Shadow.LINE;
            long bytes =
                    Math.min(Shadow.LINE + Shadow.OVERLAP, mapping.section().bytes() - lineStart);
            queues.use(mapping, queue);
            long staged = queue.stage(bytes);
            queue.submit().copyToHost(staged, mapping.deviceStart() + lineStart, bytes);
            queue.finish();
            line = mapping.shadow.keep(offset, staged, bytes);
            memory.disturb();
        }
        return HostMemory.load(line, offset % Shadow.LINE, type);
    }

    /** Notes that any device memory may have changed. */
    public void writtenAnywhere() {
        unseenWrites++;
    }

    /** Notes the start of a region, before which foreign code may have written the memory that is exposed to it. */
    public void regionBegins() {
        launches++;
    }

    private Shadow shadow(Mapping mapping) {
        mapping.shadow.validate(unseenWrites + (mapping.exposed ? launches : 0));
        return mapping.shadow;
    }

    void upload(Parcels.Parcel parcel, ActivityQueue queue) {
        Mapping mapping = parcel.mapping();
        Tally outer = begin(parcel, parcel.end() - parcel.start(), true, queue);
        for (Extent run : mapping.unattached(parcel.start(), parcel.end())) {
            long source = parcel.host() + run.start() - parcel.start();
            if (takesAtOnce(run.bytes()) && !queues.mayWriteHost(source, source + run.bytes())) {
                long staged = queue.stage(run.bytes());
                HostMemory.copy(staged, source, run.bytes());
                send(mapping, run.start(), staged, run.bytes(), queue);
            } else {
                queue.readsHost();
                pinning.beforeCopy(source, run.bytes());
                overwritten(mapping, run.start(), run.end());
                queue.submit().copyToDevice(run.start() + mapping.shift(), source, run.bytes());
            }
        }
        end(parcel, parcel.end() - parcel.start(), true, outer, queue);
    }

    void download(Parcels.Parcel parcel, ActivityQueue queue) {
        Tally outer = begin(parcel, parcel.end() - parcel.start(), false, queue);
        queue.expectOnHost(parcel.start(), parcel.end());
        for (Extent run : parcel.mapping().unattached(parcel.start(), parcel.end())) {
            pinning.beforeCopy(run.start(), run.bytes());
            queue.submit()
                    .copyToHost(run.start(), run.start() + parcel.mapping().shift(), run.bytes());
        }
        end(parcel, parcel.end() - parcel.start(), false, outer, queue);
    }

    /** Copies all the device memory from the first parcel to the last, to or from a buffer, and waits for that. */
    void bulk(List<Parcels.Parcel> group, long buffer, boolean toDevice, ActivityQueue queue) {
        Extent span = Parcels.span(group);
        long bytes = group.stream()
                .mapToLong(parcel -> parcel.end() - parcel.start())
                .sum();
        Tally outer = begin(group.getFirst(), bytes, toDevice, queue);
        if (toDevice) {
            queue.submit().copyToDevice(span.start(), buffer, span.bytes());
        } else {
            queue.submit().copyToHost(buffer, span.start(), span.bytes());
        }
        end(group.getFirst(), bytes, toDevice, outer, queue);
        queue.finish();
    }

    /** Returns what the queue's time was counted towards until now. */
    private @Nullable Tally begin(Parcels.Parcel first, long bytes, boolean toDevice, ActivityQueue queue) {
        queues.use(first.mapping(), queue);
        if (!(first.traffic() instanceof Traffic traffic)) {
            return null;
        }
        if (memory.isTimed() && queue.isSynchronous() && !(toDevice && takesAtOnce(bytes))) {
            queue.finish(); // so that the kernels before it do not count as the copy's time
        }
        tell(first, bytes, toDevice, false, queue);
        Tally tally = toDevice ? traffic.toDevice() : traffic.toHost();
        tally.count(bytes);
        return queue.chargeCopy(tally);
    }

    private void end(Parcels.Parcel first, long bytes, boolean toDevice, @Nullable Tally outer, ActivityQueue queue) {
        if (first.traffic() != null) {
            tell(first, bytes, toDevice, true, queue);
            if (queue.isSynchronous() && (!takesAtOnce(bytes) || (memory.isTimed() && !toDevice))) {
                queue.finish(); // so that the time is counted towards this variable
            }
            queue.charge(outer);
        }
    }

    private void tell(Parcels.Parcel first, long bytes, boolean toDevice, boolean queued, ActivityQueue queue) {
        if (observer != null) {
            observer.on(new Event.Copy(
                    memory,
                    first.mapping(),
                    toDevice ? ProgramMemory.Direction.TO_DEVICE : ProgramMemory.Direction.TO_HOST,
                    first.start(),
                    first.deviceStart(),
                    bytes,
                    queue,
                    Objects.requireNonNull(first.traffic()),
                    queued));
        }
    }

    private void send(Mapping mapping, long address, long staged, long bytes, ActivityQueue queue) {
        unlink(mapping.copy, address, address + bytes);
        memory.disturb();
        if (bytes == mapping.section().bytes() && bytes <= Shadow.LINE) {
            shadow(mapping).keep(0, staged, bytes);
        } else {
            shadow(mapping).update(address - mapping.start(), staged, bytes);
        }
        queue.submit().copyToDevice(address + mapping.shift(), staged, bytes);
    }
}
