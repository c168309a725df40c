package org.accrun.tools.replay;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.LoopVerdict;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.runtime.data.ActivityQueue;
import org.accrun.runtime.data.ActivityQueues;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Mailbox;
import org.accrun.runtime.data.MemoryPool;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.launch.Launch;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.launch.RegionCode;
import org.accrun.runtime.launch.Tuning;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/** A launch whose variables are plain values and whose pointers are the device's own. It tells the user nothing. */
public class StandaloneLaunch implements Launch {
    private final DeviceMemory memory;
    private final ActivityQueue queue;
    private final long[] addresses;
    private final List<MemoryPool.Block> scratch = new ArrayList<>();
    private DeviceQueue.@Nullable Event start;

    public StandaloneLaunch(DeviceMemory memory, long... addresses) {
        this.memory = memory;
        this.queue = memory.queues().get(ActivityQueues.SYNCHRONOUS);
        this.addresses = addresses.clone();
    }

    /** Runs the region, and returns the device's seconds from its first kernel to the end of its last. */
    public double time(RegionCode code) {
        start = null;
        try {
            code.run(this);
            try (DeviceQueue.Event end = queue().mark();
                    DeviceQueue.Event first = start) {
                finish();
                return first == null ? 0 : end.secondsSince(first);
            }
        } finally {
            scratch.forEach(block -> memory.pool().give(block, queue));
            scratch.clear();
        }
    }

    @Override
    public void scheduled(Parallelism parallelism, Schedule schedule, double scale) {
        start = start != null ? start : queue().mark();
    }

    @Override
    public Device device() {
        return memory.device();
    }

    @Override
    public DeviceQueue queue() {
        return queue.submit();
    }

    @Override
    public Tuning tuning() {
        return new Tuning(Tuning.Mode.OFF, null);
    }

    @Override
    public int gangs(int dimension) {
        return 0;
    }

    @Override
    public long address(int variable) {
        return addresses[variable];
    }

    @Override
    public long symbolAddress(int symbol) {
        throw new IllegalStateException("the region uses no symbol");
    }

    @Override
    public boolean isShared(int variable) {
        return false;
    }

    @Override
    public long readVariable(int variable, long offset, Type type) {
        throw new IllegalStateException("the region's variables are values");
    }

    @Override
    public void writeVariable(int variable, long offset, Type type, long bits) {
        throw new IllegalStateException("the region's variables are values");
    }

    @Override
    public List<PrivateSection> privateSections() {
        return List.of();
    }

    @Override
    public boolean hasPrivateStorage(int variable) {
        return false;
    }

    @Override
    public long local(String name, long bytes) {
        return scratch(bytes);
    }

    @Override
    public long read(long address, Type type) {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment value = arena.allocate(type.bytes());
            fetch(value, address, type.bytes());
            return HostMemory.load(value, 0, type);
        }
    }

    @Override
    public void resolve(List<PointerUse> uses) {
        for (PointerUse use : uses) {
            use.deviceAddress = use.pointer;
            use.blockStart = 0;
            use.blockEnd = Long.MAX_VALUE;
        }
    }

    @Override
    public long scratch(long bytes) {
        scratch.add(memory.scratch(bytes, queue));
        return scratch.getLast().address();
    }

    @Override
    public Mailbox mailbox(long recordBytes, long resultBytes) {
        return memory.mailbox(recordBytes, resultBytes, queue);
    }

    @Override
    public void finish() {
        queue.finish();
    }

    @Override
    public void fetch(MemorySegment into, long deviceAddress, long bytes) {
        queue().copyToHost(into.address(), deviceAddress, bytes);
        finish();
    }

    @Override
    public void verdict(LoopVerdict verdict) {}

    @Override
    public CompiledKernel compile(Kernel kernel) {
        return device().compile(kernel);
    }

    @Override
    public void tell(Diagnostic diagnostic) {}

    @Override
    public void print(String format, List<Type> types, long[] arguments) {}
}
