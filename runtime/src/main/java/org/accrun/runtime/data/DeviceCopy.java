package org.accrun.runtime.data;

import java.util.Collections;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/**
 * Device memory that stands for a stretch of the host's, byte for byte. The mappings that lie in it, and the cache, hold it
 * together.
 */
public final class DeviceCopy {
    /** A pointer in the copy that a kernel may follow: what it is to the program, and what the device's memory holds. */
    public record Link(long host, long device) {}

    /** A block of the pool, which copies that were made together share. */
    static final class Share {
        final MemoryPool.Block block;
        final Window window = new Window();
        int copies;

        /** A bit for each queue that may hold work on a copy that is gone. */
        long queues;

        Share(MemoryPool.Block block) {
            this.block = block;
        }
    }

    final Extent extent;
    final long shift;

    /** Null where the program owns the memory, as after {@code acc_map_data}. */
    final @Nullable Share share;

    /** The device addresses that are its own, padding included. */
    final Extent room;

    int holders;

    /** Set while the cache holds it. */
    @Nullable
    CachedCopy cached;

    /** A kernel has reached it by following pointers, or has followed pointers in it. */
    boolean linked;

    private @Nullable NavigableMap<Long, Link> links;

    DeviceCopy(Extent extent, long deviceStart, @Nullable Share share, Extent room) {
        this.extent = extent;
        this.shift = deviceStart - extent.start();
        this.share = share;
        this.room = room;
        if (share != null) {
            share.copies++;
        }
    }

    /** Memory whose address the program has chosen or is told. */
    static DeviceCopy at(Extent extent, long deviceStart, MemoryPool.@Nullable Block block) {
        return new DeviceCopy(
                extent,
                deviceStart,
                block == null ? null : new Share(block),
                new Extent(deviceStart, deviceStart + extent.bytes()));
    }

    /** What to add to a host address to get the device's. */
    public long shift() {
        return shift;
    }

    public boolean hasLinks() {
        return links != null && !links.isEmpty();
    }

    /** The links that have a byte among these host addresses, by their own. */
    public NavigableMap<Long, Link> links(long from, long to) {
        return links == null || from >= to
                ? Collections.emptyNavigableMap()
                : links.subMap(from - Long.BYTES, false, to, false);
    }

    public @Nullable Link link(long address) {
        return links == null ? null : links.get(address);
    }

    /** Returns whether that is news. */
    boolean setLink(long address, @Nullable Link link) {
        links = links == null ? new TreeMap<>() : links;
        return !Objects.equals(link, link == null ? links.remove(address) : links.put(address, link));
    }

    /** Makes an image of the device's bytes, which lies at a host address, hold the program's pointers. */
    void restorePointers(long from, long to, long image) {
        links(from, to).forEach((address, link) -> {
            for (long at = Math.max(address, from); at < Math.min(address + Long.BYTES, to); at++) {
                HostMemory.store(image + at - from, Type.I8, link.host() >> (Byte.SIZE * (at - address)));
            }
        });
    }
}
