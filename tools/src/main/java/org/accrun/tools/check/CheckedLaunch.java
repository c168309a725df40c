package org.accrun.tools.check;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.plan.PreparedRegion;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.Ranges;
import org.accrun.runtime.region.RegionLaunch;

/** One launch that has been run in order, held until the device has run it too. */
final class CheckedLaunch {
    private final InOrder region;
    private final Blocks blocks;
    private final LaunchMemory memory;
    private final DeviceQueue queue;
    private final Findings findings;
    private final List<InOrder.Result> results;
    private final boolean raced;
    private final List<QueueOrder.Use> variableUses = new ArrayList<>();

    /** Runs the region in order, and reports what is wrong with that. */
    CheckedLaunch(
            InOrder region,
            RegionLaunch launch,
            Blocks blocks,
            LaunchMemory memory,
            DeviceQueue queue,
            Findings findings) {
        this.region = region;
        this.blocks = blocks;
        this.memory = memory;
        this.queue = queue;
        this.findings = findings;
        try {
            this.results = region.run(launch, memory);
        } finally {
            this.raced = memory.races().report(findings);
        }
    }

    /** Takes the variables that the device has left, while the launch still has them. */
    void takeVariables(RegionLaunch launch) {
        for (InOrder.Result result : results) {
            PreparedRegion.Part part = result.part();
            Type type = part.variable().type();
            String name =
                    region.facts().variables().get(part.owner()).variable().name();
            long bits = launch.readVariable(part.owner(), part.offset(), type);
            if (!memory.isDoubted()
                    && !type.isPointer()
                    && !Rounding.agree(type, result.bits(), bits, result.error())) {
                differs(region.position(), name, "`" + name + "`", type, result.bits(), bits);
            }
            long address = launch.address(part.owner()) + part.offset();
            MappedData data = blocks.present(address);
            if (data != null) {
                written(data, address, type, bits, region.position());
            }
            // A loop's counter is no result, though `kernels` would copy it back.
            if (data != null || region.facts().variables().get(part.owner()).reduced() || type.isFloat()) {
                variableUses.add(new QueueOrder.Use(
                        data == null ? QueueOrder.HOST : data,
                        Ranges.of(address, address + type.bytes()),
                        true,
                        region.position(),
                        name,
                        "writes `" + name + "`"));
            }
        }
    }

    /** Compares the memory that the device has left, and notes that it is newer than the host's. */
    void takeMemory() {
        for (Block block : blocks.lasting()) {
            Set<String> differing = new HashSet<>();
            new TreeMap<>(block.pages)
                    .values().stream()
                            .filter(page -> page.writers.length > 0)
                            .forEach(page -> take(block, page, differing));
        }
    }

    private void take(Block block, Page page, Set<String> differing) {
        long from = Math.max(block.start, page.start);
        byte[] actual = block.contents(from, Math.min(block.end, page.start + page.data.length), queue);
        for (int cell = 0; cell < page.writers.length; cell++) {
            if (page.writers[cell] == 0) {
                continue;
            }
            AccessSite site = region.siteOf(page.writers[cell]);
            long address = page.start + ((long) cell << page.grain);
            int cells = site.type.bytes() >> page.grain;
            boolean whole = site.type != Type.F80 && address % site.type.bytes() == 0 && isOneValue(page, cell, cells);
            Type type = whole ? site.type : Type.integer(1 << page.grain);
            long bits = type.wrap(Page.get(actual, (int) (address - from), type.bytes()));
            long expected = type.wrap(page.get(address, type.bytes()));
            double error = page.bounds.length == 0 ? 0 : Rounding.error(page.bounds[cell]);
            if (whole
                    && !memory.isDoubted()
                    && !type.isPointer()
                    && !Rounding.agree(type, expected, bits, error)
                    && differing.add(site.name())) {
                long origin = block.equals(site.block) ? site.origin + site.shift : block.start;
                differs(
                        site.position,
                        site.name(),
                        region.element(site, address, origin).words(),
                        type,
                        expected,
                        bits);
            }
            if (block.data != null) {
                written(block.data, address, type, bits, site.position);
            }
            cell += whole ? cells - 1 : 0;
        }
    }

    private static boolean isOneValue(Page page, int first, int cells) {
        for (int cell = first + 1; cell < first + cells; cell++) {
            if (Iterations.site(page.writers[cell]) != Iterations.site(page.writers[first])) {
                return false;
            }
        }
        return true;
    }

    private static void written(MappedData data, long address, Type type, long bits, Position position) {
        data.written = position;
        boolean same = data.hasHost && HostMemory.load(address, type) == bits;
        data.set(address, address + type.bytes(), same ? MappedData.State.HOST_CURRENT : MappedData.State.DEVICE_NEWER);
    }

    /** Where a device may have taken other branches, it may have written any part of an array that the region writes. */
    void forgetWhatIsInDoubt() {
        for (Block block : memory.isDoubted() || raced ? blocks.lasting() : List.<Block>of()) {
            if (block.data != null && block.pages.values().stream().anyMatch(page -> page.writers.length > 0)) {
                block.data.change(
                        block.start,
                        block.end,
                        state -> state == MappedData.State.DEVICE_NEWER ? state : MappedData.State.UNKNOWN);
            }
        }
    }

    /** What the launch reads and writes. What it only reads of the host's memory has been copied when it returns. */
    List<QueueOrder.Use> uses() {
        List<QueueOrder.Use> uses = new ArrayList<>(variableUses);
        for (Block block : blocks.lasting()) {
            for (boolean writes : block.data == null ? List.of(true) : List.of(true, false)) {
                Map<String, Ranges> byName = new TreeMap<>();
                block.pages
                        .values()
                        .forEach(page -> collect(block, page, writes ? page.writers : page.readers, byName));
                byName.forEach((name, ranges) -> uses.add(new QueueOrder.Use(
                        block.data == null ? QueueOrder.HOST : block.data,
                        ranges,
                        writes,
                        region.position(),
                        name,
                        (writes ? "writes `" : "reads `") + name + "`")));
            }
        }
        return uses;
    }

    private void collect(Block block, Page page, long[] stamps, Map<String, Ranges> byName) {
        for (int cell = 0, end; cell < stamps.length; cell = end + 1) {
            for (end = cell; end < stamps.length && stamps[end] != 0; ) {
                end++;
            }
            // Atomic updates are in no order, in one queue or in two.
            if (end > cell && !region.siteOf(stamps[cell]).atomic) {
                byName.computeIfAbsent(
                                block.data == null ? region.siteOf(stamps[cell]).name() : block.name, _ -> new Ranges())
                        .add(page.start + ((long) cell << page.grain), page.start + ((long) end << page.grain));
            }
        }
    }

    private void differs(Position position, String variable, String element, Type type, long expected, long actual) {
        findings.report(
                "differs",
                position,
                variable,
                () -> List.of(
                        Diagnostic.error(
                                position,
                                element + " differs: it is " + text(type, actual) + " on the device, but "
                                        + text(type, expected) + " when the region runs in order"
                                        + (raced
                                                ? ""
                                                : "; unless an iteration uses a value that it does not set itself, this is a fault in accrun or in the device"))));
    }

    private static String text(Type type, long bits) {
        return type == Type.F32
                ? Float.toString((float) Arithmetic.valueOf(type, bits))
                : type.isFloat() ? Double.toString(Arithmetic.valueOf(type, bits)) : Long.toString(type.wrap(bits));
    }
}
