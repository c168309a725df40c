package org.accrun.tools.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Type;
import org.accrun.frontend.host.ReportedAccesses;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.ReadablePages;
import org.accrun.tools.check.MappedData.State;
import org.accrun.tools.source.Figures;

/** Follows the two copies of all mapped data, and reports a read of one that is stale or was never set. */
final class Coherence {
    private final Findings findings;
    private final ReadablePages pages;
    private final Map<Mapping, MappedData> mapped = new HashMap<>();

    /** For each device, by host address: what is mapped, and what once was and left the host's copy suspect. */
    private final Map<DeviceMemory, NavigableMap<Long, MappedData>> byAddress = new HashMap<>();

    /** Addresses at which the host lately found nothing, as pairs of a start and an end. */
    private final long[] gaps = new long[8];

    private int nextGap;

    Coherence(Findings findings, ReadablePages pages) {
        this.findings = findings;
        this.pages = pages;
    }

    void add(DeviceMemory memory, Mapping mapping) {
        track(memory, mapping, State.UNINITIALISED);
    }

    /** Memory that the program allocated or mapped itself is first seen here. */
    MappedData of(DeviceMemory memory, Mapping mapping) {
        MappedData known = mapped.get(mapping);
        return known != null ? known : track(memory, mapping, State.UNKNOWN);
    }

    private MappedData track(DeviceMemory memory, Mapping mapping, State state) {
        boolean hasHost =
                mapping.shift() != 0 && pages.isReadable(mapping.start()) && pages.isReadable(mapping.end() - 1);
        MappedData data = new MappedData(memory, mapping, state, hasHost);
        mapped.put(mapping, data);
        if (hasHost) {
            NavigableMap<Long, MappedData> index = byAddress.computeIfAbsent(memory, _ -> new TreeMap<>());
            overlapping(index, mapping.start(), mapping.end()).forEach(old -> index.remove(old.mapping.start()));
            index.put(mapping.start(), data);
            Arrays.fill(gaps, 0);
        }
        return data;
    }

    void remove(MappedData data) {
        mapped.remove(data.mapping);
        data.unmapped = true;
        if (!data.hasSuspectBytes() && byAddress.get(data.memory) instanceof NavigableMap<Long, MappedData> index) {
            index.remove(data.mapping.start(), data);
        }
    }

    void freed(Extent block) {
        for (NavigableMap<Long, MappedData> index : byAddress.values()) {
            for (MappedData data : overlapping(index, block.start(), block.end())) {
                data.hasHost = false;
                index.remove(data.mapping.start());
            }
        }
    }

    /** After a launch that was not followed. */
    void forget(DeviceMemory memory) {
        mapped.values().stream().filter(data -> data.memory.equals(memory)).forEach(MappedData::forget);
    }

    void copied(MappedData data, long start, long end, boolean toDevice, Position position) {
        if (toDevice) {
            data.sent = position;
            data.set(start, end, State.HOST_CURRENT);
        } else {
            data.fetched = position;
            data.change(start, end, state -> state == State.COPIED_GARBAGE ? State.UNINITIALISED : state);
            data.change(start, end, state -> state == State.UNINITIALISED ? State.COPIED_GARBAGE : State.HOST_CURRENT);
        }
    }

    /** Whether the host's access may concern any mapped data. */
    boolean concerns(long start, long end) {
        for (int i = 0; i < gaps.length; i += 2) {
            if (gaps[i] <= start && end <= gaps[i + 1]) {
                return false;
            }
        }
        long low = 0;
        long high = Long.MAX_VALUE;
        for (NavigableMap<Long, MappedData> index : byAddress.values()) {
            Map.Entry<Long, MappedData> below = index.lowerEntry(end);
            if (below != null && below.getValue().mapping.end() > start) {
                return true;
            }
            low = Math.max(low, below == null ? 0 : below.getValue().mapping.end());
            high = Math.min(high, Objects.requireNonNullElse(index.ceilingKey(end), Long.MAX_VALUE));
        }
        gaps[nextGap] = low;
        gaps[nextGap + 1] = high;
        nextGap = (nextGap + 2) % gaps.length;
        return false;
    }

    void hostAccess(long start, long end, int kind, Position position) {
        for (NavigableMap<Long, MappedData> index : byAddress.values()) {
            for (MappedData data : overlapping(index, start, end)) {
                long from = Math.max(start, data.mapping.start());
                long to = Math.min(end, data.mapping.end());
                if (kind == ReportedAccesses.WRITE) {
                    data.change(from, to, Coherence::afterHostWrite);
                } else if (!(data.mapping.isExposed()
                        && data.memory.device().info().kind() == DeviceKind.CUDA)) {
                    hostRead(data, from, to, kind == ReportedAccesses.BULK_READ, position);
                }
            }
        }
    }

    private static State afterHostWrite(State state) {
        return state == State.DEVICE_NEWER
                ? State.HOST_CURRENT
                : state == State.COPIED_GARBAGE ? State.UNINITIALISED : state;
    }

    private void hostRead(MappedData data, long start, long end, boolean bulk, Position position) {
        String name = data.mapping.section().name();
        for (long at = start; at < end; at = data.runEnd(at, end)) {
            long first = at;
            boolean garbage =
                    !bulk && at == start && data.state(at) == State.COPIED_GARBAGE && data.runEnd(at, end) == end;
            if ((!garbage && data.state(at) != State.DEVICE_NEWER) || !data.isHostUntouched(start, end)) {
                continue;
            }
            findings.report(
                    "host",
                    position,
                    name,
                    () -> garbage
                            ? List.of(
                                    Diagnostic.error(
                                            position,
                                            "the host reads " + data.element(first) + ", which is uninitialised: "
                                                    + Figures.line(data.fetched, position)
                                                    + " copied it back, but the device never wrote it"),
                                    Diagnostic.note(
                                            data.mapping.section().position(),
                                            "mapped here without its value; use `copy`, or write all of it on the device"))
                            : List.of(
                                    Diagnostic.error(
                                            position,
                                            "the host reads " + data.element(first)
                                                    + ", but its copy is stale: the device changed it at "
                                                    + Figures.line(data.written, position)
                                                    + (data.unmapped
                                                            ? ", and it was never copied back"
                                                            : "; put " + data.update("self") + " before this")),
                                    Diagnostic.note(
                                            data.mapping.section().position(),
                                            data.unmapped
                                                    ? "mapped here; use `copy` or `copyout` to get it back"
                                                    : "mapped here")));
            return;
        }
    }

    /** What is wrong with reading a value from the device's copy. */
    enum Fault {
        NONE,
        UNINITIALISED,
        STALE
    }

    /** {@code bits} is what the device holds at the address, which is the host's. */
    static Fault deviceRead(MappedData data, long address, Type type, long bits) {
        long end = address + type.bytes();
        State state = data.state(address);
        if (state == State.UNINITIALISED || state == State.COPIED_GARBAGE) {
            return data.runEnd(address, end) == end ? Fault.UNINITIALISED : Fault.NONE;
        }
        if (state == State.UNKNOWN
                || !data.hasHost
                || HostMemory.load(address, type) == bits
                || data.mapping.isAttached(address)) {
            return Fault.NONE;
        }
        for (long at = address; at < end; at++) {
            if (data.state(at) == State.HOST_CURRENT
                    && HostMemory.load(at, Type.I8) != (byte) (bits >> (8 * (at - address)))) {
                return Fault.STALE;
            }
        }
        return data.isHostUntouched(address, end) ? Fault.NONE : Fault.STALE;
    }

    void report(Fault fault, MappedData data, Position position, Supplier<String> element) {
        Section section = data.mapping.section();
        findings.report(
                "device",
                position,
                section.name(),
                () -> fault == Fault.STALE
                        ? List.of(
                                Diagnostic.error(
                                        position,
                                        "the device reads " + element.get()
                                                + ", but its copy is stale: the host changed "
                                                + (section.isFromRoutine() ? "it" : "`" + section.name() + "`")
                                                + " after " + Figures.line(data.sent, position)
                                                + " copied it; put " + data.update("device") + " after the change"),
                                Diagnostic.note(data.sent, "copied here"))
                        : List.of(
                                Diagnostic.error(
                                        position,
                                        "the device reads " + element.get() + ", which is uninitialised there"),
                                Diagnostic.note(
                                        section.position(),
                                        "mapped here without its value; use `copyin` or `copy`, or "
                                                + data.update("device"))));
    }

    private static List<MappedData> overlapping(NavigableMap<Long, MappedData> index, long start, long end) {
        List<MappedData> found = new ArrayList<>(1);
        for (Map.Entry<Long, MappedData> entry = index.lowerEntry(end);
                entry != null && entry.getValue().mapping.end() > start;
                entry = entry.getKey() <= start ? null : index.lowerEntry(entry.getKey())) {
            found.add(entry.getValue());
        }
        return found;
    }
}
