package org.accrun.runtime.execution;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.plan.OpenMpNeeds;
import org.accrun.runtime.launch.Launch;
import org.accrun.runtime.launch.RegionCode;
import org.jspecify.annotations.Nullable;

/** The regions of a stored program. Each is prepared once: when it is first needed, or before that on another core. */
public final class StoredRegions implements IntFunction<Regions.Code> {
    /** The program, the JVM's compilers and the device's keep so many cores busy. */
    private static final int BUSY_CORES = 3;

    private static final int MOST_THREADS = 4;
    private static final long STACK_BYTES = 64 << 20;

    private record Stored(RegionCode code) implements Regions.Code {
        @Override
        public RegionFacts facts() {
            return code.facts();
        }

        @Override
        public OpenMpNeeds openMpNeeds() {
            return code.openMpNeeds();
        }

        @Override
        public long work(Launch launch) {
            return code.work(launch);
        }

        @Override
        public void run(Launch launch) {
            code.run(launch);
        }
    }

    private final class Slot {
        private @Nullable RegionCode code;

        synchronized RegionCode get(int index) {
            code = code == null ? new RegionCode(program(), index) : code;
            return code;
        }
    }

    private final Supplier<Program> source;
    private final Map<Integer, Slot> slots = new ConcurrentHashMap<>();
    private final AtomicInteger next = new AtomicInteger();
    private @Nullable Program program;

    /** It asks for the program once. */
    public StoredRegions(Supplier<Program> source) {
        this.source = source;
    }

    @Override
    public Regions.Code apply(int index) {
        return new Stored(slots.computeIfAbsent(index, _ -> new Slot()).get(index));
    }

    public static int spareCores() {
        return Runtime.getRuntime().availableProcessors() - BUSY_CORES;
    }

    void prepareAhead() {
        for (int i = 0; i < Math.min(MOST_THREADS, spareCores()); i++) {
            CompletableFuture<?> _ = CompletableFuture.runAsync(
                    this::prepareRest,
                    task -> Thread.ofPlatform()
                            .daemon()
                            .name("accrun-prepare")
                            .stackSize(STACK_BYTES)
                            .start(task));
        }
    }

    /** A failure is left for the region's first launch to meet again. */
    private void prepareRest() {
        for (int index; (index = next.getAndIncrement()) < program().regions().size(); ) {
            Regions.Code _ = apply(index);
        }
    }

    private synchronized Program program() {
        program = program == null ? source.get() : program;
        return program;
    }
}
