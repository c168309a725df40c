package org.accrun.tools.check;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/** Which side of a mapping has the current value of each byte. Addresses are the host's. */
final class MappedData {
    /** What is known of a byte. */
    enum State {
        /** Something that was not followed may have written the device's copy. */
        UNKNOWN,
        /** Nothing has written the device's copy. */
        UNINITIALISED,
        /** That, and it was copied to the host. */
        COPIED_GARBAGE,
        /** The host's copy is current, and the device's is if it is equal. */
        HOST_CURRENT,
        DEVICE_NEWER
    }

    private static final State[] STATES = State.values();
    private static final int PAGE = 4096;

    final DeviceMemory memory;
    final Mapping mapping;

    /** The last copy to the device, the last copy back, and the last write by a region. */
    Position sent;

    Position fetched;
    Position written;

    /** False once the host's side is freed, and for memory that has no such side. */
    boolean hasHost;

    boolean unmapped;

    private final byte[] uniform;
    private final byte[] @Nullable [] states;

    /** What the host held when a byte became suspect. If that has changed, a library has written it. */
    private final byte[] @Nullable [] seen;

    private boolean allUnknown;

    MappedData(DeviceMemory memory, Mapping mapping, State initial, boolean hasHost) {
        this.memory = memory;
        this.mapping = mapping;
        this.hasHost = hasHost;
        this.sent = mapping.section().position();
        this.fetched = sent;
        this.written = sent;
        int pages = Math.toIntExact(Math.ceilDiv(mapping.section().bytes(), PAGE));
        this.uniform = new byte[pages];
        this.states = new byte[pages][];
        this.seen = new byte[pages][];
        Arrays.fill(uniform, code(initial));
    }

    State state(long address) {
        long offset = address - mapping.start();
        byte[] page = states[(int) (offset / PAGE)];
        return STATES[page == null ? uniform[(int) (offset / PAGE)] : page[(int) (offset % PAGE)]];
    }

    void set(long start, long end, State state) {
        allUnknown = false;
        boolean suspect = state == State.DEVICE_NEWER || state == State.COPIED_GARBAGE;
        for (long offset = start - mapping.start(), to = end - mapping.start(); offset < to; ) {
            int page = (int) (offset / PAGE);
            int from = (int) (offset % PAGE);
            int count = (int) Math.min(to - offset, PAGE - from);
            if (count == length(page)) {
                states[page] = null;
                uniform[page] = code(state);
            } else if (states[page] != null || uniform[page] != code(state)) {
                Arrays.fill(detail(page), from, from + count, code(state));
            }
            if (suspect && hasHost) {
                seen[page] = Objects.requireNonNullElseGet(seen[page], () -> new byte[length(page)]);
                MemorySegment.copy(
                        HostMemory.at(mapping.start() + offset, count),
                        ValueLayout.JAVA_BYTE,
                        0,
                        seen[page],
                        from,
                        count);
            }
            offset += count;
        }
    }

    /** Changes the state of each byte by a rule. */
    void change(long start, long end, UnaryOperator<State> rule) {
        for (long at = start; at < end; ) {
            State state = state(at);
            long until = runEnd(at, end);
            if (rule.apply(state) != state) {
                set(at, until, rule.apply(state));
            }
            at = until;
        }
    }

    /** The end of the bytes from {@code start} on that have one state, at most {@code limit}. */
    long runEnd(long start, long limit) {
        State state = state(start);
        long at = start;
        while (at < limit && state(at) == state) {
            long offset = at - mapping.start();
            at += states[(int) (offset / PAGE)] == null ? PAGE - offset % PAGE : 1;
        }
        return Math.min(at, limit);
    }

    /** Whether the host's bytes are still what they were when they became suspect. */
    boolean isHostUntouched(long start, long end) {
        for (long at = start; at < end; at++) {
            long offset = at - mapping.start();
            byte[] page = seen[(int) (offset / PAGE)];
            State state = state(at);
            if ((state == State.DEVICE_NEWER || state == State.COPIED_GARBAGE)
                    && page != null
                    && page[(int) (offset % PAGE)] != HostMemory.load(at, Type.I8)) {
                return false;
            }
        }
        return true;
    }

    /** Whether a read on the host could still be at fault. */
    boolean hasSuspectBytes() {
        for (long at = mapping.start(); at < mapping.end(); at = runEnd(at, mapping.end())) {
            if (state(at) == State.DEVICE_NEWER || state(at) == State.COPIED_GARBAGE) {
                return hasHost;
            }
        }
        return false;
    }

    void forget() {
        if (!allUnknown) {
            set(mapping.start(), mapping.end(), State.UNKNOWN);
            Arrays.fill(seen, null);
            allUnknown = true;
        }
    }

    /** The element at an address, as the clause would name it. */
    String element(long address) {
        Section section = mapping.section();
        return section.isFromRoutine()
                ? "byte " + (address - section.start()) + " of " + section
                : section.elementBytes() == 0
                        ? "`" + section.name() + "`"
                                + (section.bytes() > Long.BYTES ? " at byte " + (address - section.start()) : "")
                        : "`" + section.element(address) + "`";
    }

    /** The directive or call that copies it in one direction: {@code self} or {@code device}. */
    String update(String side) {
        return mapping.section().isFromRoutine()
                ? "`acc_update_" + side + "`"
                : "`#pragma acc update " + side + "(" + mapping.section() + ")`";
    }

    private int length(int page) {
        return (int) Math.min(PAGE, mapping.section().bytes() - (long) page * PAGE);
    }

    private byte[] detail(int page) {
        byte[] detail = states[page];
        if (detail == null) {
            detail = new byte[length(page)];
            Arrays.fill(detail, uniform[page]);
            states[page] = detail;
        }
        return detail;
    }

    @SuppressWarnings("EnumOrdinal") // The codes never leave this class.
    private static byte code(State state) {
        return (byte) state.ordinal();
    }
}
