package org.accrun.runtime;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Access;
import org.accrun.runtime.device.Backend;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.execution.EntryPoint;
import org.accrun.runtime.execution.Regions;
import org.accrun.runtime.execution.Run;
import org.accrun.runtime.launch.Launch;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.selection.Backends;
import org.accrun.runtime.selection.RuntimeOptions;

/** Plays the part of host code: it calls the entry points, with two {@link FakeDevice}s behind them and regions written in Java. */
final class ScriptedProgram implements Backend {
    static final long MEMORY = 64 << 20;

    final List<FakeDevice> opened = new ArrayList<>();
    final List<String> messages = new ArrayList<>();
    final AccRuntime runtime;
    long work = Long.MAX_VALUE;
    int surveys;

    private final Arena arena = Arena.ofAuto();
    private final Map<String, EntryPoint> entryPoints = new HashMap<>();
    private final Map<String, Long> sites = new HashMap<>();
    private final List<Scripted> regions = new ArrayList<>();

    ScriptedProgram() {
        this("opencl", false, Map.of());
    }

    ScriptedProgram(String device, boolean strict, Map<String, String> environment) {
        RuntimeOptions options = new RuntimeOptions(device, strict, null, false, 3, 1000, environment);
        runtime = new AccRuntime(Run.of(
                options, new Backends(List.of(this)), regions::get, message -> messages.add(message.toString())));
        runtime.entryPoints().forEach(entry -> entryPoints.put(entry.name(), entry));
    }

    @Override
    public DeviceKind kind() {
        return DeviceKind.OPENCL;
    }

    @Override
    public Survey survey() {
        surveys++;
        return new Survey(List.of(info(0), info(1)), "");
    }

    @Override
    public Device open(int index, DeviceOptions options) {
        opened.add(new FakeDevice(info(index)));
        return opened.getLast();
    }

    private static DeviceInfo info(int index) {
        return new DeviceInfo(DeviceKind.OPENCL, index, "fake " + index, "test", "1", true, false, MEMORY);
    }

    long call(String name, long... arguments) {
        long[] a = Arrays.copyOf(arguments, 6);
        return entryPoints.get(name).body().call(a[0], a[1], a[2], a[3], a[4], a[5]);
    }

    /** Words on the stack, which the runtime does not know of. */
    long local(long... words) {
        return arena.allocateFrom(ValueLayout.JAVA_LONG, words.length == 0 ? new long[1] : words)
                .address();
    }

    /** Words from {@code malloc}. */
    long heap(long... words) {
        long address = local(Arrays.copyOf(words, words.length + 2));
        call("__accrun_allocated", address, 8L * words.length);
        return address;
    }

    static long[] words(long address, int count) {
        return HostMemory.at(address, 8L * count).toArray(ValueLayout.JAVA_LONG);
    }

    /** The values of {@code p[first:length]}, for a {@code long *p} that lies at {@code holder}. */
    static long[] section(long holder, long first, long length) {
        return new long[] {holder, 8, 1, first, length, 8, 0};
    }

    static long[] variable(long address, long bytes) {
        return new long[] {address, bytes, 0};
    }

    /** A site is written as in the ABI, with semicolons between its lines. */
    void directive(String site, long[]... values) {
        call("__accrun_directive", site(site), values(values));
    }

    long begin(String site, long[]... values) {
        return local(call("__accrun_begin", site(site), values(values)));
    }

    void end(long construct) {
        call("__accrun_end", construct);
    }

    /** Adds a region, and returns its index. */
    int region(Consumer<Launch> body, RegionFacts.Use... variables) {
        regions.add(new Scripted(new RegionFacts(List.of(variables), false), body));
        return regions.size() - 1;
    }

    /** Runs a whole compute construct, and returns whether its region was left to the host. */
    boolean compute(String site, int region, long[] captures, long[]... values) {
        long construct = begin(site, values);
        long table = local(Arrays.stream(captures)
                .flatMap(address -> LongStream.of(address, 0))
                .toArray());
        boolean onHost = call("__accrun_launch", region, table) != 0;
        end(construct);
        return onHost;
    }

    void compute(String site, Consumer<Launch> body, long[]... values) {
        compute(site, region(body), new long[0], values);
    }

    /** A use that certainly reads and writes {@code name[first:length]}. */
    static PointerUse use(String name, long pointer, long first, long length) {
        PointerUse use = unbounded(name, pointer);
        use.bounded = true;
        use.low = use.certainLow = 8 * first;
        use.high = use.certainHigh = 8 * (first + length);
        return use;
    }

    static PointerUse unbounded(String name, long pointer) {
        PointerUse use = new PointerUse();
        use.pointer = pointer;
        use.read = use.written = true;
        use.lowest = use.highest = new Access(new Position("a.c", 20, 5), name, 8);
        return use;
    }

    /** Launches a kernel that adds to some elements through a use. */
    static void add(Launch launch, PointerUse use, int first, int length, long amount) {
        launch.resolve(List.of(use));
        launch.starting();
        long device = use.deviceAddress;
        launch.queue()
                .launch(
                        new FakeDevice.Script(real -> {
                            for (int i = first; i < first + length; i++) {
                                long element = real.applyAsLong(device + 8L * i);
                                HostMemory.setWord(element, HostMemory.word(element) + amount);
                            }
                        }),
                        1,
                        new long[0]);
    }

    static Consumer<Launch> adding(long pointer, int first, int length, long amount) {
        return launch -> add(launch, use("a", pointer, first, length), first, length, amount);
    }

    private long site(String text) {
        return sites.computeIfAbsent(
                text, _ -> arena.allocateFrom(text.replace("; ", "\n") + "\n").address());
    }

    private long values(long[]... rows) {
        return local(Arrays.stream(rows).flatMapToLong(Arrays::stream).toArray());
    }

    private final class Scripted implements Regions.Code {
        private final RegionFacts facts;
        private final Consumer<Launch> body;

        Scripted(RegionFacts facts, Consumer<Launch> body) {
            this.facts = facts;
            this.body = body;
        }

        @Override
        public RegionFacts facts() {
            return facts;
        }

        @Override
        public long work(Launch launch) {
            return work;
        }

        @Override
        public void run(Launch launch) {
            body.accept(launch);
        }
    }
}
