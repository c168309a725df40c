package org.accrun.runtime;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.memory.HostMemory;

/** A GPU whose addresses the host cannot read, and whose queues do nothing until someone waits for them. */
final class FakeDevice implements Device {
    private static final long OFFSET = 1L << 52;

    /** A kernel as Java code, which turns each device address into a real one before it touches it. */
    record Script(Consumer<LongUnaryOperator> body) implements CompiledKernel {
        @Override
        public String route() {
            return "script";
        }

        @Override
        public String source() {
            return "";
        }
    }

    private final DeviceInfo info;
    private final NavigableMap<Long, MemorySegment> blocks = new TreeMap<>();
    private long used;
    int allocations;
    int waits;
    int copies;
    final Set<Long> pinned = new HashSet<>();

    FakeDevice(DeviceInfo info) {
        this.info = info;
    }

    @Override
    public DeviceInfo info() {
        return info;
    }

    @Override
    public Target target() {
        return new Target(6, 1, 64, 1024, 0, false);
    }

    @Override
    public long allocate(long bytes) {
        if (bytes > freeMemoryBytes()) {
            return 0;
        }
        MemorySegment block = Arena.ofAuto().allocate(bytes, 256).fill((byte) 0x5a);
        blocks.put(block.address() + OFFSET, block);
        used += bytes;
        allocations++;
        return block.address() + OFFSET;
    }

    @Override
    public void free(long address) {
        used -= blocks.remove(address).byteSize();
    }

    @Override
    public boolean pin(long hostAddress, long bytes) {
        return pinned.add(hostAddress);
    }

    @Override
    public void unpin(long hostAddress) {
        assertTrue(pinned.remove(hostAddress));
    }

    @Override
    public long freeMemoryBytes() {
        return info.memoryBytes() - used;
    }

    @Override
    public DeviceQueue newQueue() {
        return new LazyQueue();
    }

    @Override
    public CompiledKernel compile(Kernel kernel) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {
        blocks.clear();
    }

    private long real(long address) {
        return real(address, 1);
    }

    private long real(long address, long bytes) {
        Map.Entry<Long, MemorySegment> block = blocks.floorEntry(address);
        assertTrue(
                block != null
                        && address + bytes <= block.getKey() + block.getValue().byteSize(),
                "not device memory");
        return address - OFFSET;
    }

    private final class LazyQueue implements DeviceQueue {
        private final Deque<Runnable> work = new ArrayDeque<>();
        private long done;

        @Override
        public void copyToDevice(long deviceAddress, long hostAddress, long bytes) {
            copies++;
            work.add(() -> HostMemory.copy(real(deviceAddress, bytes), hostAddress, bytes));
        }

        @Override
        public void copyToHost(long hostAddress, long deviceAddress, long bytes) {
            copies++;
            work.add(() -> HostMemory.copy(hostAddress, real(deviceAddress, bytes), bytes));
        }

        @Override
        public void copyWithin(long toAddress, long fromAddress, long bytes) {
            work.add(() -> HostMemory.copy(real(toAddress, bytes), real(fromAddress, bytes), bytes));
        }

        @Override
        public void zero(long deviceAddress, long bytes) {
            work.add(() -> HostMemory.at(real(deviceAddress, bytes), bytes).fill((byte) 0));
        }

        @Override
        public void launch(CompiledKernel kernel, int groups, long[] arguments) {
            work.add(() -> ((Script) kernel).body().accept(FakeDevice.this::real));
        }

        @Override
        public Event mark() {
            return new Mark(this, done + work.size());
        }

        @Override
        public void after(Event event) {
            work.add(() -> ((Mark) event).queue().runUntil(((Mark) event).position()));
        }

        @Override
        public boolean isIdle() {
            return work.isEmpty();
        }

        @Override
        public void finish() {
            waits++;
            runUntil(done + work.size());
        }

        @Override
        public long nativeHandle() {
            return 0;
        }

        private void runUntil(long position) {
            while (done < position) {
                done++;
                work.remove().run();
            }
        }
    }

    private record Mark(LazyQueue queue, long position) implements DeviceQueue.Event {
        @Override
        public boolean hasHappened() {
            return queue.done >= position;
        }

        @Override
        public double secondsSince(DeviceQueue.Event earlier) {
            return 0;
        }

        @Override
        public void close() {}
    }
}
