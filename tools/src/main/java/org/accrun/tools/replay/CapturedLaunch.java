package org.accrun.tools.replay;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Preference;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Scheduler;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Sizes;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/** A captured launch, set up on a device. It can be run again and again, each time from the captured data. */
final class CapturedLaunch extends StandaloneLaunch implements AutoCloseable {
    private final Capture capture;
    private final Position nest;
    private final Preference preference;
    private final Map<Snapshot.Block, Long> allocations = new HashMap<>();
    private final Map<Capture.Part, Long> results = new HashMap<>();
    private int locals;
    private @Nullable Parallelism parallelism;
    private @Nullable Schedule schedule;
    private int rivals;

    /** {@code preference} is for the nest at this position. */
    CapturedLaunch(Capture capture, DeviceMemory memory, Position nest, Preference preference) {
        super(memory, capture.addresses);
        this.capture = capture;
        this.nest = nest;
        this.preference = preference;
    }

    /** Gives the device all of the data if it has none, and else what a run has changed. */
    void reset() {
        boolean first = allocations.isEmpty();
        for (Snapshot.Block block : first ? capture.memory.blocks() : List.<Snapshot.Block>of()) {
            long address = device().allocate(block.before.byteSize() + 256);
            if (address == 0) {
                throw Failure.machine("out of device memory: the launch needs " + Sizes.inWords(capture.bytes()));
            }
            allocations.put(block, address);
        }
        for (Snapshot.Block block : capture.memory.blocks()) {
            if (first || block.stored != null) {
                send(block);
            }
        }
        locals = 0;
    }

    private void send(Snapshot.Block block) {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment image = block.pointers.isEmpty()
                    ? block.before
                    : arena.allocate(block.before.byteSize()).copyFrom(block.before);
            block.pointers.forEach(offset ->
                    image.set(ValueLayout.JAVA_LONG_UNALIGNED, offset, here(HostMemory.load(image, offset, Type.PTR))));
            queue().copyToDevice(block.start + shift(block), image.address(), image.byteSize());
            finish();
        }
    }

    /** Addresses keep their alignment. */
    private long shift(Snapshot.Block block) {
        return Objects.requireNonNull(allocations.get(block)) + (block.start & 255) - block.start;
    }

    private long here(long captured) {
        return capture.memory.at(captured) instanceof Snapshot.Block block ? captured + shift(block) : captured;
    }

    /** How the results compare with those of the program's own launch. */
    Agreement agreement() {
        Agreement agreement = new Agreement();
        capture.results.forEach((part, bits) -> agreement.variable(
                capture.facts.variables().get(part.variable()).variable().name(),
                part.type(),
                bits,
                results.getOrDefault(part, bits)));
        for (Snapshot.Block block : capture.memory.blocks()) {
            boolean lasts = capture.privateSections.stream()
                    .noneMatch(section -> capture.onDevice(section.pointer() + section.start()) == block.start);
            if (block.stored != null && lasts) {
                agreement.array(
                        block, block.stored, Snapshot.fetch(block.start + shift(block), block.before.byteSize(), this));
            }
        }
        return agreement;
    }

    /** The chosen nest as it ran. */
    Parallelism parallelism() {
        if (parallelism == null) {
            throw Failure.program(nest, "this device launches no kernel for this loop");
        }
        return parallelism;
    }

    Schedule schedule() {
        return Objects.requireNonNull(schedule);
    }

    int rivals() {
        return rivals;
    }

    @Override
    public List<Schedule> choose(Scheduler scheduler, List<Schedule> candidates) {
        if (!scheduler.parallelism().nest().position().equals(nest)) {
            return candidates;
        }
        Schedule chosen = preference.schedule(scheduler, device().target(), candidates);
        parallelism = scheduler.parallelism();
        schedule = chosen;
        rivals = candidates.size();
        return List.of(chosen);
    }

    @Override
    public boolean isScattered(List<PointerUse> uses, int which) {
        return capture.scattered.contains(uses.get(which).pointer);
    }

    @Override
    public void resolve(List<PointerUse> uses) {
        for (PointerUse use : uses) {
            long anchor = capture.onDevice(use.pointer + (use.bounded ? use.low : 0));
            long[] known = capture.pointers.getOrDefault(
                    use.pointer, new long[] {anchor - (use.bounded ? use.low : 0), anchor});
            Snapshot.Block block = capture.memory.at(known[1]);
            if (block == null && use.pointer != 0 && !(use.bounded && use.low >= use.high)) {
                throw Failure.program(
                        nest,
                        "on this device the region needs a part of `" + use.lowest.name()
                                + "` that was not captured; capture it there");
            }
            use.deviceAddress = block == null ? use.pointer : known[0] + shift(block);
            use.blockStart = block == null ? 0 : block.start + shift(block);
            use.blockEnd = block == null ? Long.MAX_VALUE : block.end() + shift(block);
        }
    }

    @Override
    public long read(long address, Type type) {
        long at = capture.onDevice(address);
        Snapshot.Block block = capture.memory.at(at);
        if (block == null || at + type.bytes() > block.end()) {
            return capture.reads.getOrDefault(List.of(address, type), 0L);
        }
        if (block.stored != null && type != Type.PTR) {
            return super.read(at + shift(block), type);
        }
        return capture.reads.getOrDefault(
                List.of(address, type), HostMemory.load(block.before, at - block.start, type));
    }

    @Override
    public Set<Integer> aliased() {
        return capture.aliased;
    }

    @Override
    public int gangs(int dimension) {
        return capture.gangs[dimension - 1];
    }

    @Override
    public long symbolAddress(int symbol) {
        return Objects.requireNonNull(capture.symbols.get(symbol));
    }

    @Override
    public boolean isShared(int variable) {
        return capture.shared[variable];
    }

    @Override
    public long readVariable(int variable, long offset, Type type) {
        return Objects.requireNonNull(capture.inputs.get(new Capture.Part(variable, offset, type)));
    }

    @Override
    public void writeVariable(int variable, long offset, Type type, long bits) {
        results.put(new Capture.Part(variable, offset, type), bits);
    }

    @Override
    public List<PrivateSection> privateSections() {
        return capture.privateSections;
    }

    @Override
    public boolean hasPrivateStorage(int variable) {
        return capture.privateStorage[variable];
    }

    @Override
    public long local(String name, long bytes) {
        if (locals == capture.locals.size()) {
            throw Failure.program(
                    nest, "on this device the region needs `" + name + "`, which was not captured; capture it there");
        }
        return capture.locals.get(locals++);
    }

    @Override
    public void close() {
        finish();
        allocations.values().forEach(device()::free);
    }
}
