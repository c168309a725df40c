package org.accrun.tools.replay;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.launch.Launch;
import org.accrun.runtime.memory.Extent;

/** All that one launch of a region was given, and what it made of it. It outlasts the program. */
public final class Capture {
    /** Part of one of the region's variables. */
    record Part(int variable, long offset, Type type) {}

    /** Host addresses that a kernel was given a copy of, {@code shift} further on. */
    record Alias(Extent addresses, long shift) {}

    final Program program;
    final int region;
    final DeviceInfo device;
    final Snapshot memory = new Snapshot();
    final Set<Alias> aliases = new LinkedHashSet<>();

    /** For each pointer that a kernel was given: the device's address for it, and one in the block that it used. */
    final Map<Long, long[]> pointers = new HashMap<>();

    /** The pointers to objects whose members lay apart on the device. */
    final Set<Long> scattered = new LinkedHashSet<>();

    final long[] addresses;
    final boolean[] shared;
    final boolean[] privateStorage;
    final int[] gangs;
    final Set<Integer> aliased;
    final Map<Integer, Long> symbols = new HashMap<>();
    final Map<Part, Long> inputs = new HashMap<>();
    final Map<Part, Long> results = new LinkedHashMap<>();
    final Map<List<Object>, Long> reads = new HashMap<>();
    final List<Long> locals = new ArrayList<>();
    final RegionFacts facts;
    final Map<Position, Double> workOfNests = new LinkedHashMap<>();
    List<Launch.PrivateSection> privateSections = List.of();

    Capture(Program program, int region, RegionFacts facts, Launch launch) {
        this.program = program;
        this.region = region;
        this.facts = facts;
        this.aliased = launch.aliased();
        this.device = launch.device().info();
        int count = facts.variables().size();
        this.addresses = IntStream.range(0, count).mapToLong(launch::address).toArray();
        this.gangs = IntStream.rangeClosed(1, 3).map(launch::gangs).toArray();
        this.shared = new boolean[count];
        this.privateStorage = new boolean[count];
        for (int i = 0; i < count; i++) {
            shared[i] = launch.isShared(i);
            privateStorage[i] = launch.hasPrivateStorage(i);
        }
    }

    public Position position() {
        return program.regions().get(region).position();
    }

    public DeviceInfo device() {
        return device;
    }

    public long bytes() {
        return memory.bytes();
    }

    /** The nests that it launched, the one with the most work first. */
    public List<Position> nests() {
        return workOfNests.keySet().stream()
                .sorted(Comparator.comparingDouble((Position nest) -> workOfNests.getOrDefault(nest, 0.0))
                        .reversed())
                .toList();
    }

    /** The captured device's address for one that the region computes with. */
    long onDevice(long address) {
        return aliases.stream()
                .filter(alias -> alias.addresses().contains(address, address + 1))
                .findFirst()
                .map(alias -> address + alias.shift())
                .orElse(address);
    }
}
