package org.accrun.runtime.data;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.Loans;
import org.accrun.runtime.observe.Event;
import org.accrun.runtime.observe.Observer;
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
    private final @Nullable Observer observer;

    long unseenWrites;
    long pointerStores;
    private long launches;
    private long layoutVersion;

    Transfers(DeviceMemory memory, ActivityQueues queues, Pinning pinning, Loans loans, @Nullable Observer observer) {
        this.loans = loans;
        this.memory = memory;
        this.observer = observer;
        this.pinning = pinning;
        this.queues = queues;
    }

    /** Copies host bytes to the device, except pointers that are attached there. */
    public void toDevice(Mapping mapping, long start, long end, ActivityQueue queue, Traffic traffic) {
        mapping.pointerFree = false;
        layoutVersion++;
        copy(mapping, start, end, queue, traffic, true);
    }

    /** Copies the device's bytes to the host, except pointers that are attached there. */
    public void toHost(Mapping mapping, long start, long end, ActivityQueue queue, Traffic traffic) {
        if (loans.isUnwritable(start, end)) {
            return;
        }
        queue.expectOnHost(start, end);
        copy(mapping, start, end, queue, traffic, false);
    }

    /** Whether {@link #toDevice} is finished with so many host bytes when it returns. */
    public static boolean takesAtOnce(long bytes) {
        return bytes <= ActivityQueue.STAGED_LIMIT;
    }

    void zero(Mapping mapping, long start, long end, ActivityQueue queue) {
        mapping.written(start, end);
        queue.submit().zero(start + mapping.shift(), end - start);
        if (observer != null) {
            observer.on(new Event.Zeroed(memory, mapping, start, end));
        }
    }

    /** Sets the device's copy of one value. */
    public void store(Mapping mapping, long address, Type type, long bits, ActivityQueue queue) {
        queues.use(mapping, queue);
        long staged = queue.stage(type.bytes());
        HostMemory.store(staged, type, bits);
        send(mapping, address, staged, type.bytes(), queue);
    }

    /** Sets the device's copies of neighbouring pointers, from the one at {@code address} on. */
    public void storePointers(Mapping mapping, long address, List<Long> values, ActivityQueue queue) {
        queues.use(mapping, queue);
        layoutVersion++;
        pointerStores++;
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

    /** Changes whenever a pointer may have reached the device. */
    public long layoutVersion() {
        return layoutVersion;
    }

    private Shadow shadow(Mapping mapping) {
        mapping.shadow.validate(unseenWrites + (mapping.exposed ? launches : 0));
        return mapping.shadow;
    }

    private void copy(Mapping mapping, long start, long end, ActivityQueue queue, Traffic traffic, boolean toDevice) {
        queues.use(mapping, queue);
        Tally tally = toDevice ? traffic.toDevice() : traffic.toHost();
        ProgramMemory.Direction direction =
                toDevice ? ProgramMemory.Direction.TO_DEVICE : ProgramMemory.Direction.TO_HOST;
        if (observer != null) {
            observer.on(new Event.Copy(
                    memory, mapping, direction, start, start + mapping.shift(), end - start, queue, traffic, false));
        }
        Tally outer = queue.charge(tally);
        tally.count(end - start);
        long from = start;
        if (!mapping.attachments.isEmpty()) {
            for (long pointer :
                    mapping.attachments.subMap(start - POINTER + 1, end).keySet()) {
                copyRun(mapping, from, pointer, queue, toDevice);
                from = pointer + POINTER;
            }
        }
        copyRun(mapping, from, end, queue, toDevice);
        if (observer != null) {
            observer.on(new Event.Copy(
                    memory, mapping, direction, start, start + mapping.shift(), end - start, queue, traffic, true));
        }
        if (queue.isSynchronous() && !takesAtOnce(end - start)) {
            queue.finish(); // so that the time is counted towards this variable
        }
        queue.charge(outer);
    }

    private void copyRun(Mapping mapping, long start, long end, ActivityQueue queue, boolean toDevice) {
        long bytes = end - start;
        if (bytes <= 0) {
            return;
        }
        pinning.beforeCopy(start, bytes);
        if (!toDevice) {
            queue.submit().copyToHost(start, start + mapping.shift(), bytes);
        } else if (takesAtOnce(bytes) && !queues.mayWriteHost(start, end)) {
            long staged = queue.stage(bytes);
            HostMemory.copy(staged, start, bytes);
            send(mapping, start, staged, bytes, queue);
        } else {
            mapping.written(start, end);
            queue.submit().copyToDevice(start + mapping.shift(), start, bytes);
        }
    }

    private void send(Mapping mapping, long address, long staged, long bytes, ActivityQueue queue) {
        if (bytes == mapping.section().bytes() && bytes <= Shadow.LINE) {
            shadow(mapping).keep(0, staged, bytes);
        } else {
            shadow(mapping).update(address - mapping.start(), staged, bytes);
        }
        queue.submit().copyToDevice(address + mapping.shift(), staged, bytes);
    }
}
