package org.accrun.runtime.data;

import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.directive.Pieces;
import org.accrun.runtime.memory.Allocations;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.report.Tally;
import org.accrun.runtime.report.Traffic;
import org.jspecify.annotations.Nullable;

/** Device memory that the program manages itself: {@code acc_malloc}, {@code acc_map_data} and {@code acc_memcpy}. */
public final class ProgramMemory {

    private final DataEnvironment environment;

    private final SharedBlocks sharedBlocks = new SharedBlocks();

    ProgramMemory(DataEnvironment environment) {
        this.environment = environment;
    }

    /** Returns 0 if there is no room. */
    public long allocate(long bytes) {
        if (bytes <= 0 || bytes > Pieces.LIMIT) {
            return 0;
        }
        if (environment.isShared()) {
            return sharedBlocks.allocate(bytes);
        }
        DeviceMemory memory = environment.open();
        // Whatever else may use the memory first waits for the synchronous queue.
        MemoryPool.Block block = memory.take(bytes, memory.queues().synchronous());
        if (block == null) {
            return 0;
        }
        Section section = section("acc_malloc", block.address(), bytes);
        Mapping allocation = new Mapping(section, DeviceCopy.at(section.extent(), block.address(), block));
        allocation.exposed = true;
        memory.exposes = true;
        memory.allocated().add(allocation);
        return block.address();
    }

    public void free(long address) {
        if (address == 0 || sharedBlocks.free(address)) {
            return;
        }
        DeviceMemory memory = environment.ifOpen();
        Mapping allocation = memory == null ? null : memory.allocated().containing(address);
        if (memory == null || allocation == null || allocation.deviceStart() != address) {
            throw wrong("acc_free: " + hex(address)
                    + " is not memory that acc_malloc returned on this device, or it was freed before");
        }
        if (!memory.queues().isOnlyUser(memory.queues().synchronous())) {
            memory.queues().finishAll();
        }
        // Mappings that the program left on the block would lead into whatever gets the memory next.
        MappingIndex mapped = memory.present().device();
        for (Mapping left; (left = mapped.overlapping(address, allocation.end())) != null; ) {
            memory.present().remove(left);
            memory.retire(left);
        }
        memory.allocated().remove(allocation);
        memory.free(allocation, memory.queues().get(ActivityQueues.SYNCHRONOUS));
    }

    public long freeBytes() {
        return environment.isShared()
                ? Math.max(0, environment.info().memoryBytes() - sharedBlocks.bytesInUse())
                : environment.open().freeBytes();
    }

    public void map(long host, long device, long bytes) {
        if (host == 0 || device == 0 || bytes <= 0) {
            throw wrong("acc_map_data needs a host address, a device address and a size that are not 0");
        }
        if (environment.isShared()) {
            return;
        }
        DeviceMemory memory = environment.open();
        Section section = section("acc_map_data", host, bytes);
        Mapping earlier = memory.present().host().overlapping(host, host + bytes);
        if (earlier == null) {
            earlier = memory.present().device().overlapping(device, device + bytes);
        }
        if (earlier != null) {
            throw DataErrors.alreadyMapped(section, earlier);
        }
        checkRange(memory, "acc_map_data", device, bytes);
        Mapping mapping = new Mapping(section, DeviceCopy.at(section.extent(), device, null));
        mapping.exposed = true;
        memory.exposes = true;
        mapping.dynamicCount = 1;
        memory.makePresent(mapping);
    }

    public void unmap(long host) {
        if (environment.isShared()) {
            return;
        }
        DeviceMemory memory = environment.open();
        Mapping mapping = memory.present().host().containing(host);
        if (mapping == null || mapping.copy.share != null || mapping.start() != host) {
            throw wrong("acc_unmap_data: " + hex(host) + " is not an address that acc_map_data mapped");
        }
        if (mapping.structuredCount > 0) {
            throw wrong("acc_unmap_data: a data or compute construct still uses " + mapping.section());
        }
        memory.present().remove(mapping);
        memory.retire(mapping);
    }

    /** Which of the two addresses of a copy are the device's. */
    public enum Direction {
        TO_DEVICE,
        TO_HOST,
        WITHIN
    }

    public void copy(Direction direction, long to, long from, long bytes, int async, Traffic traffic) {
        String routine = traffic.variable();
        if (bytes == 0) {
            return;
        }
        if (to == 0 || from == 0 || bytes < 0) {
            throw wrong(routine + (bytes < 0 ? " was given a size that is too large" : " was given a null pointer"));
        }
        Allocations allocations = environment.allocations();
        boolean toHost = environment.isShared() || direction == Direction.TO_HOST || allocations.isManaged(to);
        boolean fromHost = environment.isShared() || direction == Direction.TO_DEVICE || allocations.isManaged(from);
        if (fromHost) {
            allocations.watch().before(HostAccess.READ, from, from + bytes);
        }
        if (toHost) {
            allocations.watch().before(HostAccess.OVERWRITE, to, to + bytes);
        }
        if (toHost && fromHost) {
            environment.finish();
            HostMemory.copy(to, from, bytes);
        } else {
            transfer(
                    toHost ? Direction.TO_HOST : fromHost ? Direction.TO_DEVICE : direction,
                    to,
                    from,
                    bytes,
                    async,
                    traffic);
        }
    }

    private void transfer(Direction direction, long to, long from, long bytes, int async, Traffic traffic) {
        String routine = traffic.variable();
        DeviceMemory memory = environment.open();
        long host = direction == Direction.TO_HOST ? to : from;
        if (direction != Direction.WITHIN && memory.atDeviceAddress(host) != null) {
            throw wrong(routine + ": " + hex(host) + " is an address on the device, where one on the host is needed");
        }
        ActivityQueue queue = memory.queues().get(async);
        if (direction != Direction.TO_HOST) {
            use(memory, routine, to, bytes, queue);
            for (MappingIndex index : List.of(memory.present().device(), memory.allocated())) {
                index.within(to, to + bytes)
                        .forEach(target -> memory.transfers()
                                .overwritten(target, to - target.shift(), to + bytes - target.shift()));
            }
            memory.transfers().writtenAnywhere();
        }
        if (direction != Direction.TO_DEVICE) {
            use(memory, routine, from, bytes, queue);
        }
        Tally tally = direction == Direction.TO_HOST ? traffic.toHost() : traffic.toDevice();
        queue.finishIfSynchronous(); // so that earlier kernels do not count as the copy's time
        if (direction != Direction.WITHIN) {
            queue.chargeCopy(tally);
        }
        Listener observer = memory.observer();
        long device = direction == Direction.TO_HOST ? from : to;
        if (observer != null) {
            observer.on(new Event.Copy(memory, null, direction, host, device, bytes, queue, traffic, false));
        }
        switch (direction) {
            case TO_DEVICE -> {
                tally.count(bytes);
                queue.submit().copyToDevice(to, from, bytes);
            }
            case TO_HOST -> {
                tally.count(bytes);
                queue.expectOnHost(to, to + bytes);
                queue.submit().copyToHost(to, from, bytes);
            }
            case WITHIN -> queue.submit().copyWithin(to, from, bytes);
        }
        if (observer != null) {
            observer.on(new Event.Copy(memory, null, direction, host, device, bytes, queue, traffic, true));
        }
        queue.finishIfSynchronous();
        queue.charge(null);
    }

    void close() {
        sharedBlocks.freeAll();
    }

    private void use(DeviceMemory memory, String routine, long address, long bytes, ActivityQueue queue) {
        Mapping mapping = checkRange(memory, routine, address, bytes);
        if (mapping != null) {
            memory.queues().use(mapping, queue);
        }
    }

    /** Only CUDA programs have another source of device memory, so elsewhere an unknown address is a mistake. */
    private @Nullable Mapping checkRange(DeviceMemory memory, String routine, long address, long bytes) {
        Mapping mapping = memory.atDeviceAddress(address);
        if (mapping == null && environment.info().kind() != DeviceKind.CUDA) {
            throw wrong(routine + ": " + hex(address)
                    + " is not an address on the device; get one from acc_malloc or acc_deviceptr");
        }
        if (mapping != null && bytes > mapping.end() + mapping.shift() - address) {
            throw wrong(routine + ": " + bytes + " bytes at " + hex(address) + " reach past the end of "
                    + mapping.section());
        }
        return mapping;
    }

    private static Section section(String routine, long start, long bytes) {
        return new Section(routine, Position.UNKNOWN, start, bytes, start, 0);
    }

    private static String hex(long address) {
        return "0x" + Long.toHexString(address);
    }

    private static Failure wrong(String message) {
        return Failure.program(Position.UNKNOWN, message);
    }
}
