package org.accrun.runtime.execution;

import java.lang.foreign.Arena;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.data.ActivityQueue;
import org.accrun.runtime.data.ActivityQueues;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.ProgramMemory;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.report.Traffic;

/** The routines that relate host addresses to those of one device. */
final class Addresses {
    private Addresses() {}

    static long onDevice(DataEnvironment device, long host) {
        if (device.isShared()) {
            return host;
        }
        synchronized (device) {
            DeviceMemory memory = device.open();
            Mapping mapping = memory.present().host().containing(host);
            return mapping != null
                    ? memory.expose(mapping, host)
                    : device.allocations().isManaged(host) ? host : 0;
        }
    }

    /**
     * What {@code host_data} gives for managed data. That is the host's address, unless a library may need the GPU's. The
     * whole block is then taken to be written there.
     */
    static long ofManaged(DataEnvironment device, long pointer, String name, Position position, Run run) {
        if (!run.devices().hasLibraries() || device.info().kind() != DeviceKind.CUDA) {
            return pointer;
        }
        Extent block = Objects.requireNonNull(device.allocations().ownBlock(pointer));
        Section section = new Section(name, position, block.start(), block.bytes(), pointer, 0);
        long[] shift = new long[1];
        device.perform(
                ActivityQueues.SYNCHRONOUS,
                (memory, queue) -> shift[0] =
                        memory.residency().handOver(section, run.report().traffic(position, name), queue));
        return pointer + shift[0];
    }

    static long onHost(DataEnvironment device, long address) {
        if (device.isShared()) {
            return address;
        }
        synchronized (device) {
            Mapping mapping = device.open().present().device().containing(address);
            return mapping != null
                    ? address - mapping.shift()
                    : device.allocations().isManaged(address) ? address : 0;
        }
    }

    static boolean isPresent(DataEnvironment device, long host, long bytes) {
        if (device.isShared() || device.allocations().isManaged(host)) {
            return true;
        }
        synchronized (device) {
            Mapping mapping = device.open().present().host().containing(host);
            return mapping != null && bytes >= 0 && bytes <= mapping.end() - host;
        }
    }

    /** {@code acc_memcpy_d2d}, whose addresses are the host's. The bytes pass through the host, after the work in the source's queue. */
    static void copyBetween(
            DataEnvironment to,
            long toHost,
            DataEnvironment from,
            long fromHost,
            long bytes,
            int async,
            Traffic traffic) {
        if (bytes == 0) {
            return;
        }
        if (!isPresent(to, toHost, bytes) || !isPresent(from, fromHost, bytes)) {
            throw Failure.program(
                    Position.UNKNOWN,
                    "acc_memcpy_d2d: the " + bytes + " bytes are not present on the "
                            + (isPresent(to, toHost, bytes) ? "source" : "destination") + " device");
        }
        Waits.forQueue(from, async, ActivityQueues.SYNCHRONOUS);
        try (Arena arena = Arena.ofConfined()) {
            long buffer = arena.allocate(bytes).address();
            synchronized (from) {
                from.programMemory()
                        .copy(
                                ProgramMemory.Direction.TO_HOST,
                                buffer,
                                onDevice(from, fromHost),
                                bytes,
                                ActivityQueues.SYNCHRONOUS,
                                traffic);
            }
            synchronized (to) {
                to.programMemory()
                        .copy(
                                ProgramMemory.Direction.TO_DEVICE,
                                onDevice(to, toHost),
                                buffer,
                                bytes,
                                ActivityQueues.SYNCHRONOUS,
                                traffic);
            }
        }
    }

    /** The program may add work to the stream at any time, so its queue never counts as empty again. */
    static long cudaStream(DataEnvironment device, int async) {
        if (device.info().kind() != DeviceKind.CUDA) {
            return 0;
        }
        synchronized (device) {
            device.open().device().makeCurrent();
            return device.open().queues().get(async).hold().nativeHandle();
        }
    }

    /** Gives 1, or 0 on another device than CUDA's. */
    static long setCudaStream(DataEnvironment device, int async, long stream) {
        if (device.info().kind() != DeviceKind.CUDA) {
            return 0;
        }
        synchronized (device) {
            if (cudaStream(device, async) != stream) {
                ActivityQueue queue = device.open().queues().get(async);
                queue.finish();
                queue.hold().adopt(stream);
            }
            return 1;
        }
    }

    static long cudaHandle(DataEnvironment device, ToLongFunction<Device> handle) {
        synchronized (device) {
            return device.info().kind() == DeviceKind.CUDA
                    ? handle.applyAsLong(device.open().device())
                    : 0;
        }
    }
}
