package org.accrun.tools.check;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/** The loads and stores of one run in order. Each is checked against the other iterations and against the host's copy. */
final class LaunchMemory {
    /** The launch reaches memory that cannot be followed. */
    static final class ForeignMemory extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final InOrder region;
    private final Blocks blocks;
    private final Coherence coherence;
    private final DeviceQueue queue;
    private final int deviceType;
    private final Iterations iterations = new Iterations();
    private final List<Extent> reduced = new ArrayList<>();
    private final Races races;
    private final Set<AccessSite> faulty = new HashSet<>();
    private final MemorySegment extended = Arena.ofAuto().allocate(16);
    private boolean doubted;

    /** Iterations that ask for their thread's number may share what that thread owns. */
    private boolean numbersThreads;

    LaunchMemory(InOrder region, Blocks blocks, Coherence coherence, DeviceQueue queue, int deviceType) {
        this.region = region;
        this.blocks = blocks;
        this.coherence = coherence;
        this.queue = queue;
        this.deviceType = deviceType;
        this.races = new Races(region);
    }

    Iterations iterations() {
        return iterations;
    }

    /** The arrays that the clauses around the running statement reduce. */
    List<Extent> reduced() {
        return reduced;
    }

    Races races() {
        return races;
    }

    /** Notes that a device may rightly get other results: a branch hung on rounding, say, or on the order of atomics. */
    void doubt() {
        doubted = true;
    }

    boolean isDoubted() {
        return doubted;
    }

    long answer(Expr.Question question) {
        numbersThreads |= question != Expr.Question.DEVICE_TYPE;
        doubted |= numbersThreads;
        return question == Expr.Question.DEVICE_TYPE ? deviceType : question == Expr.Question.GROUP_COUNT ? 1 : 0;
    }

    /** An array that is declared outside every parallel loop is one for each gang. */
    long allocate(String name, long bytes, long previous) {
        return blocks.allocate(name, bytes, previous, iterations.isInLoop());
    }

    /** What reports the read of a shared variable's first value, if that is at fault. */
    @Nullable
    Consumer<Position> variableRead(long address, Type type, long bits) {
        MappedData data = blocks.present(address);
        Coherence.Fault fault = data == null || type == Type.F80
                ? Coherence.Fault.NONE
                : Coherence.deviceRead(data, address, type, bits);
        return data == null || fault == Coherence.Fault.NONE
                ? null
                : place -> coherence.report(fault, data, place, () -> data.element(address));
    }

    /** The frame has the origin of the address, and gets what is known of the value. */
    long load(AccessSite site, long address, Frame frame) {
        Type type = site.type;
        if (type != Type.F80) {
            return read(site, address, type, frame);
        }
        long origin = frame.origin;
        extended.set(ValueLayout.JAVA_LONG, 0, read(site, address, Type.I64, frame));
        extended.set(ValueLayout.JAVA_LONG, 8, page(site, address, origin, 8).get(address + site.shift + 8, 2));
        return frame.exact(type, HostMemory.load(extended, 0, type));
    }

    /** The frame has what is known of the value. */
    void store(AccessSite site, long address, long origin, long bits, Frame frame) {
        if (site.type != Type.F80) {
            write(
                    site,
                    address,
                    origin,
                    0,
                    site.type,
                    bits,
                    site.type.isFloat() ? Rounding.pack(frame.error, frame.size) : 0);
            return;
        }
        doubted = true;
        HostMemory.store(extended.address(), Type.F80, bits);
        write(site, address, origin, 0, Type.I64, extended.get(ValueLayout.JAVA_LONG, 0), 0);
        write(site, address, origin, 8, Type.I64, extended.get(ValueLayout.JAVA_LONG, 8), 0);
    }

    private long read(AccessSite site, long address, Type type, Frame frame) {
        int bytes = type.bytes();
        Page page = page(site, address, frame.origin, bytes);
        Block block = Objects.requireNonNull(site.block);
        long at = address + site.shift;
        int cell = page.cell(at, bytes);
        long bits = frame.exact(type, type.wrap(page.get(at, bytes)));
        boolean fresh = true;
        page.readers = page.provided(page.readers);
        for (int i = cell, end = cell + (bytes >> page.grain); i < end; i++) {
            if (page.writers.length > 0 && page.writers[i] != 0) {
                fresh = false;
                meet(site, address, false, page.writers[i]);
            }
            noteReader(page, i, iterations.stamp(site));
        }
        if (!fresh && page.bounds.length > 0 && page.bounds[cell] != 0) {
            doubted |= !type.isFloat();
            frame.error = Rounding.error(page.bounds[cell]);
            frame.size = Rounding.size(page.bounds[cell]);
        } else if (fresh && block.data != null) {
            checkCopy(site, block.data, address, type, bits);
        } else if (fresh && block.kind == Block.Kind.LOCAL) {
            doubted = true;
        }
        return bits;
    }

    /** One reader is enough to find every race, if one that may run beside the present iteration is never replaced. */
    private void noteReader(Page page, int cell, long stamp) {
        long earlier = page.readers[cell];
        if (iterations.beside(earlier) == null) {
            page.readers[cell] = stamp;
        }
    }

    private void checkCopy(AccessSite site, MappedData data, long address, Type type, long bits) {
        Coherence.Fault fault = Coherence.deviceRead(data, address + site.shift, type, bits);
        if (fault != Coherence.Fault.NONE
                && !(fault == Coherence.Fault.UNINITIALISED && site.copiesBytes)
                && faulty.add(site)) {
            coherence.report(
                    fault,
                    data,
                    site.position,
                    () -> region.element(site, address, site.origin).words());
        }
    }

    private void write(AccessSite site, long address, long origin, int offset, Type type, long bits, long bounds) {
        int bytes = type.bytes();
        Page page = page(site, address, origin, bytes);
        long at = address + site.shift + offset;
        int cell = page.cell(at, bytes);
        // Iterations that all store the value that is there, as with a flag, get the same result in any order.
        boolean silent = type.wrap(page.get(at, bytes)) == bits;
        doubted |= bits == type.wrap(Frame.GARBAGE);
        page.set(at, bytes, bits);
        page.writers = page.provided(page.writers);
        if (bounds != 0 || page.bounds.length > 0) {
            page.bounds = page.provided(page.bounds);
            Arrays.fill(page.bounds, cell, cell + (bytes >> page.grain), bounds);
        }
        long stamp = iterations.stamp(site);
        for (int i = cell, end = cell + (bytes >> page.grain); i < end; i++) {
            long writer = page.writers[i];
            if (silent) {
                page.readers = page.provided(page.readers);
                noteReader(page, i, iterations.beside(writer) != null ? writer : stamp);
                page.writers[i] = Iterations.site(writer) == writer ? site.id : site.atomic ? writer : stamp;
                continue;
            }
            meet(site, address, true, writer);
            if (page.readers.length > 0) {
                meet(site, address, true, page.readers[i]);
            }
            page.writers[i] = site.atomic && iterations.beside(writer) != null ? writer : stamp;
        }
    }

    private void meet(AccessSite site, long address, boolean writes, long earlier) {
        Position loop = iterations.beside(earlier);
        if (loop == null || numbersThreads || (site.atomic && region.siteOf(earlier).atomic)) {
            return;
        }
        for (Extent array : reduced) {
            if (array.contains(address, address + 1)) {
                return;
            }
        }
        if (Objects.requireNonNull(site.block).shared) {
            races.found(site, address, region.siteOf(earlier), loop);
        } else {
            // What an iteration finds in a gang's own array depends on which iterations that gang has had.
            doubted |= !writes;
        }
    }

    private Page page(AccessSite site, long address, long origin, int bytes) {
        if ((origin != site.origin || !Blocks.holds(site, address)) && !blocks.resolve(site, address, origin)) {
            throw new ForeignMemory();
        }
        Page page = site.page;
        if (page == null || !page.holds(address + site.shift, bytes)) {
            page = Objects.requireNonNull(site.block).page(address + site.shift, queue);
            site.page = page;
            if (!page.holds(address + site.shift, site.type.bytes())) {
                throw Failure.program(
                        site.position,
                        site.name() + " is accessed here at an address that is not aligned for its type");
            }
        }
        return page;
    }
}
