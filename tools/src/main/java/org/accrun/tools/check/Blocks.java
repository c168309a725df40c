package org.accrun.tools.check;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.MappingIndex;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.launch.Launch;
import org.accrun.runtime.memory.Allocations;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.ReadablePages;
import org.accrun.runtime.region.RegionLaunch;
import org.jspecify.annotations.Nullable;

/** Finds the memory that an address of one launch leads to, and stops the run where it leaves the array that it is meant for. */
final class Blocks {
    /** Where the region's own arrays lie: no program has such addresses. */
    private static final long LOCAL_SPACE = 1L << 60;

    private static final long LOCAL_SPACING = 1L << 16;

    private final InOrder region;
    private final RegionLaunch launch;
    private final DeviceMemory device;
    private final Coherence coherence;
    private final Allocations allocations;
    private final ReadablePages pages;
    private final Block host = new Block(Block.Kind.HOST, "", 0, Long.MAX_VALUE, null, true);
    private final Map<Mapping, Block> mapped = new LinkedHashMap<>();
    private final List<Block> privates = new ArrayList<>();
    private final NavigableMap<Long, Block> locals = new TreeMap<>();
    private final List<Extent> arrays = new ArrayList<>();
    private final Set<Long> readable = new HashSet<>();
    private long nextLocal = LOCAL_SPACE;

    Blocks(InOrder region, RegionLaunch launch, Coherence coherence, Allocations allocations, ReadablePages pages) {
        this.region = region;
        this.launch = launch;
        this.device = launch.memory();
        this.coherence = coherence;
        this.allocations = allocations;
        this.pages = pages;
        for (Launch.PrivateSection section : launch.privateSections()) {
            long start = section.pointer() + section.start();
            privates.add(new Block(Block.Kind.PRIVATE, "", start, start + section.bytes(), null, false));
        }
        List<RegionFacts.Use> uses = region.facts().variables();
        for (int i = 0; i < uses.size(); i++) {
            HostVariable variable = uses.get(i).variable();
            Extent extent = new Extent(launch.address(i), launch.address(i) + variable.bytes());
            if (variable.kind() != HostVariable.Kind.VALUE && !launch.isShared(i)) {
                if (!uses.get(i).inMemory() || launch.hasPrivateStorage(i)) {
                    continue; // a pointer leads to the original
                }
                privates.add(new Block(Block.Kind.PRIVATE, variable.name(), extent.start(), extent.end(), null, false));
            } else if (variable.kind() == HostVariable.Kind.AGGREGATE
                    && variable.typeName().matches("[^(]*\\[\\d+]")) {
                arrays.add(extent);
            }
        }
    }

    /** The blocks whose contents outlast the launch. */
    List<Block> lasting() {
        return Stream.concat(mapped.values().stream(), Stream.of(host)).toList();
    }

    /** {@code shared} tells whether the iterations of the loops that follow all get this one array. */
    long allocate(String name, long bytes, long previous, boolean shared) {
        locals.remove(previous);
        long start = nextLocal + LOCAL_SPACING;
        nextLocal = (start + Math.max(0, bytes) + LOCAL_SPACING) & -LOCAL_SPACING;
        locals.put(start, new Block(Block.Kind.LOCAL, name, start, start + bytes, null, shared));
        return start;
    }

    @Nullable
    MappedData present(long address) {
        Mapping mapping = device.present().host().containing(address);
        return mapping == null ? null : coherence.of(device, mapping);
    }

    /** Points the site at the block for an address. Returns false for memory that only a library knows. */
    boolean resolve(AccessSite site, long address, long origin) {
        site.origin = origin;
        site.page = null;
        if (origin >= LOCAL_SPACE && locals.floorEntry(origin) instanceof Map.Entry<Long, Block> local) {
            Block block = local.getValue();
            lead(site, block, block.start, block.end, 0);
            if (!holds(site, address)) {
                throw outside(site, address, "it has only " + (block.end - block.start) + " bytes", null);
            }
            return true;
        }
        for (Block block : privates) {
            if (block.start <= address && address + site.type.bytes() <= block.end) {
                lead(site, block, block.start, block.end, 0);
                return true;
            }
        }
        if (leadIn(device.present().host(), site, address)
                || leadIn(device.present().device(), site, address)
                || leadIn(device.allocated(), site, address)) {
            return true;
        }
        return leadToHost(site, address);
    }

    private boolean leadIn(MappingIndex index, AccessSite site, long address) {
        Mapping found = index.containing(address);
        Mapping meant = index.through(site.origin);
        if (meant != null && !meant.equals(found) && !isAcceptable(site, address, index, meant, found)) {
            throw outsideSection(site, address, meant, index.shift(meant));
        }
        if (found == null) {
            return false;
        }
        long shift = index.shift(found);
        Block block = mapped.computeIfAbsent(
                found,
                _ -> new Block(
                        Block.Kind.MAPPED,
                        found.section().name(),
                        found.start(),
                        found.end(),
                        coherence.of(device, found),
                        true));
        lead(site, block, found.start() + shift, found.end() + shift, -shift);
        if (!holds(site, address)) {
            throw outsideSection(site, address, found, shift);
        }
        return true;
    }

    /** Whether an access that misses the mapping of its pointer is all the same a proper one. */
    private boolean isAcceptable(
            AccessSite site, long address, MappingIndex index, Mapping meant, @Nullable Mapping found) {
        if (found != null) {
            long origin = site.origin - index.shift(found);
            return found.section().base() == origin || origin == found.end() || sameStorage(site.origin, address);
        }
        // A struct has the address of its first member, which may be all of it that is mapped.
        String name = meant.section().name();
        return !name.equals(site.access.name()) && (name.contains(".") || name.contains("->") || isObject(site.origin));
    }

    private boolean isObject(long address) {
        List<RegionFacts.Use> uses = region.facts().variables();
        return IntStream.range(0, uses.size())
                .anyMatch(i ->
                        launch.address(i) == address && uses.get(i).variable().kind() == HostVariable.Kind.VALUE);
    }

    private boolean sameStorage(long origin, long address) {
        return storage(origin) instanceof Extent storage && storage.contains(address, address + 1);
    }

    private boolean leadToHost(AccessSite site, long address) {
        Extent meant = storage(site.origin);
        Extent found = storage(address);
        // A pointer that is counted from 1, or that marks an end, may lie in the block beside its own.
        boolean beside = found != null && meant != null && (site.origin == found.end() || site.origin != meant.start());
        if (meant != null && !meant.contains(address, address + site.type.bytes()) && !beside) {
            throw outside(site, address, "its memory has only " + meant.bytes() + " bytes", null);
        }
        long page = address & -Page.BYTES;
        if (found == null && !readable.contains(page) && !pages.isReadable(address)) {
            if (device.device().info().kind() == DeviceKind.CUDA && address > Page.BYTES) {
                return false;
            }
            throw outside(site, address, site.origin == 0 ? "the pointer is null" : "there is no memory there", null);
        }
        readable.add(page);
        Extent open = (found == null ? new Extent(page, page + Page.BYTES) : found)
                .within(device.present().host().gapAround(address));
        for (Block block : privates) {
            open = open.within(
                    block.end <= address ? new Extent(block.end, Long.MAX_VALUE) : new Extent(0, block.start));
        }
        lead(site, host, open.start(), open.end(), 0);
        return true;
    }

    private @Nullable Extent storage(long address) {
        return arrays.stream()
                .filter(array -> array.contains(address, address + 1))
                .findFirst()
                .orElseGet(() -> allocations.containing(address));
    }

    private static void lead(AccessSite site, Block block, long start, long end, long shift) {
        site.block = block;
        site.start = start;
        site.end = end;
        site.shift = shift;
    }

    static boolean holds(AccessSite site, long address) {
        return site.start <= address && address + site.type.bytes() <= site.end;
    }

    private Failure outsideSection(AccessSite site, long address, Mapping mapping, long shift) {
        Section section = mapping.section();
        long at = address - shift;
        Section enough = section.from(Math.min(at, section.start()), Math.max(at + site.type.bytes(), section.end()));
        String note = section.elementBytes() == 0 ? "mapped here" : "mapped here; this access needs " + enough;
        return outside(
                site,
                address,
                "only " + section + " is on the device",
                section.isFromRoutine() ? null : Diagnostic.note(section.position(), note));
    }

    private Failure outside(AccessSite site, long address, String cause, @Nullable Diagnostic note) {
        Diagnostic error = Diagnostic.error(
                        site.position,
                        region.element(site, address, site.origin).words().replace("`", "") + " is "
                                + (site.writes ? "written" : "read") + " here, but " + cause)
                .about(site.name());
        return note == null ? Failure.program(error) : Failure.program(error, note.about(site.name()));
    }
}
