package org.accrun.backend.driver;

import java.util.ArrayList;
import java.util.List;

/** Pinned memory in which small copies from a device land, until the host has waited for them and moves them on. */
final class Inbox {
    static final int BYTES = 64 << 10;

    private final DriverDevice driver;
    private final List<Parcel> parcels = new ArrayList<>();
    private long buffer;
    private long used;

    private record Parcel(long hostAddress, long landing, long bytes) {}

    Inbox(DriverDevice driver) {
        this.driver = driver;
    }

    boolean isEmpty() {
        return parcels.isEmpty();
    }

    boolean hasRoomFor(long bytes) {
        return used + bytes <= BYTES;
    }

    /** Where the bytes that are meant for {@code hostAddress} are to land. */
    long expect(long hostAddress, long bytes) {
        if (buffer == 0) {
            buffer = driver.allocatePinned(BYTES);
        }
        long landing = buffer + used;
        parcels.add(new Parcel(hostAddress, landing, bytes));
        used += Math.ceilDiv(bytes, 16) * 16;
        return landing;
    }

    /** Moves everything on. All of it has landed. */
    void deliver() {
        for (Parcel parcel : parcels) {
            CopyLanes.copyOnHost(parcel.hostAddress(), parcel.landing(), parcel.bytes());
        }
        discard();
    }

    void discard() {
        parcels.clear();
        used = 0;
    }
}
