package org.accrun.runtime.execution;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import org.accrun.compiler.ir.Region;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.launch.DryRun;
import org.accrun.runtime.launch.Precedent;
import org.accrun.runtime.launch.RegionCode;
import org.accrun.runtime.launch.Sighting;
import org.accrun.runtime.launch.Tuning;
import org.jspecify.annotations.Nullable;

/**
 * What other threads do for a program before it asks: open its device, plan its regions, and make the kernels that its last
 * run needed, or else that its source and its first regions suggest. A failure is left for the program to meet again.
 */
public final class Anticipation implements AutoCloseable {
    /** The program, the JVM's compilers and the device's keep so many cores busy. */
    private static final int BUSY_CORES = 3;

    private static final int MOST_THREADS = 8;
    private static final int FURTHEST = 32;

    /** A program that runs longer than this gets a GPU opened in case it needs one. A shorter one would wait for that at its end. */
    private static final long BRIEF_MILLISECONDS = 1500;

    /** For tests: all is done before the program starts, on any device and with any number of cores. */
    private static final boolean FIRST = Boolean.getBoolean("accrun.anticipateFirst");

    private final Run run;

    private final CompletableFuture<@Nullable Device> device = new CompletableFuture<>();
    private final Map<String, Long> seen = new ConcurrentHashMap<>();

    /** Counts the rounds of suppositions. A new one ends the last. */
    private final AtomicInteger rounds = new AtomicInteger();

    private final Semaphore supposing = new Semaphore(MOST_THREADS);
    private volatile @Nullable PrecedentFile file;
    private volatile boolean ended;

    public Anticipation(Run run) {
        this.run = run;
    }

    public static int spareCores() {
        return FIRST ? 1 : Runtime.getRuntime().availableProcessors() - BUSY_CORES;
    }

    /**
     * Starts the other threads.
     *
     * @param keepsData the program is sure to need a device
     * @param driversMayEnd their exit handlers may run before this is closed. A thread that is opening a device then crashes or hangs.
     */
    public void begin(boolean keepsData, boolean driversMayEnd) {
        boolean needed = keepsData || !run.devices().isAutomatic();
        if (needed) {
            run.errands().start("accrun-open", this::open);
        }
        if (driversMayEnd) {
            run.errands().finish(true);
        }
        if (spareCores() > 0
                && (needed || !driversMayEnd)
                && run.regions().unobserved() instanceof StoredRegions regions) {
            run.errands().start("accrun-prepare", () -> prepare(regions, needed));
        }
        if (FIRST) {
            run.errands().finish(true);
        }
    }

    private void open() {
        Device opened = null;
        try {
            opened = FIRST && run.devices().initial().info().kind() != DeviceKind.HOST
                    ? run.devices().initial().connect().device()
                    : run.devices().anticipate();
        } finally {
            device.complete(opened);
        }
        if (opened != null) {
            opened.warmUp();
        }
    }

    private void prepare(StoredRegions regions, boolean opening) {
        List<Region> all = regions.program().regions();
        if (all.stream().allMatch(Anticipation::isOpenMp)) {
            return;
        }
        PrecedentFile last = run.options().tuning().mode() == Tuning.Mode.OFF
                ? null
                : new PrecedentFile(regions.program(), run.options());
        file = last;
        if (last != null && last.isEmpty()) {
            regions.onFirstLaunch((sighting, index) -> suppose(regions, sighting, index));
        }
        if (!opening) {
            if ((last == null || last.isEmpty()) && !run.errands().areWanted(BRIEF_MILLISECONDS)) {
                return;
            }
            run.errands().start("accrun-open", this::open);
        }
        forEach(all.size(), index -> {
            if (last == null || last.isEmpty()) {
                regions.code(index).guess();
            } else {
                var _ = regions.code(index);
            }
        });
        if (last == null || !(device.join() instanceof Device opened)) {
            return;
        }
        if (last.isEmpty()) {
            supposeFixed(regions, opened);
        } else {
            forEach(all.size(), index -> {
                List<Precedent> precedents = last.of(all.get(index), index);
                if (!precedents.isEmpty()) {
                    regions.code(index).repeat(precedents, opened, run.options().tuning());
                }
            });
        }
    }

    /** Compiles for the first regions' nests whose sizes are all in the source, until a launch gives better clues. */
    private void supposeFixed(StoredRegions regions, Device opened) {
        supposeEach(
                regions,
                opened,
                0,
                regions.program().regions().size(),
                0,
                (code, distance) -> code.supposeFixed(opened, run.options().tuning(), distance % 2 == 1));
    }

    /** Compiles for the regions after one that is launched for the first time. */
    private void suppose(StoredRegions regions, Sighting sighting, int launched) {
        Device used = sighting.device();
        seen.putAll(sighting.values());
        DryRun.Clues clues = new DryRun.Clues(
                new Sighting(seen, sighting.severalGangs(), used),
                run.program()::symbol,
                run.program().pages());
        supposeEach(
                regions,
                used,
                launched + 1,
                regions.program().regions().size() - 1,
                rounds.incrementAndGet(),
                (code, distance) -> code.suppose(clues, run.options().tuning(), distance % 2 == 0));
        if (FIRST) {
            run.errands().finish(true);
        }
    }

    /** Goes through regions from {@code first} on. Few kernels at a time leave room for those that are needed. */
    private void supposeEach(
            StoredRegions regions, Device used, int first, int count, int round, ObjIntConsumer<RegionCode> action) {
        if (used.compilers() == null || !(used.info().gpu() || FIRST)) {
            return;
        }
        List<Region> all = regions.program().regions();
        forEach(Math.min(FURTHEST, count), distance -> {
            int index = (first + distance) % all.size();
            supposing.acquireUninterruptibly();
            try {
                if (rounds.get() == round && !isOpenMp(all.get(index))) {
                    action.accept(regions.code(index), distance);
                }
            } finally {
                supposing.release();
            }
        });
    }

    private static boolean isOpenMp(Region region) {
        return region.construct() == Region.Construct.OMP_PARALLEL;
    }

    private void forEach(int count, IntConsumer action) {
        AtomicInteger next = new AtomicInteger();
        for (int i = 0; i < Math.min(count, Math.min(MOST_THREADS, spareCores())); i++) {
            run.errands().start("accrun-prepare", () -> {
                for (int index; !ended && (index = next.getAndIncrement()) < count; ) {
                    try {
                        action.accept(index);
                    } catch (RuntimeException _) {
                        // The region cannot run, or has changed since the last run.
                    }
                }
            });
        }
    }

    /** Waits for the other threads, and leaves this run's precedents for the next. */
    @Override
    public void close() {
        ended = true;
        run.errands().finish(false);
        if (file instanceof PrecedentFile last && run.regions().unobserved() instanceof StoredRegions regions) {
            Map<Integer, List<Precedent>> precedents = new TreeMap<>();
            regions.prepared().forEach((index, code) -> precedents.put(index, code.precedents()));
            precedents
                    .entrySet()
                    .removeIf(entry -> entry.getValue().isEmpty()
                            || isOpenMp(regions.program().regions().get(entry.getKey())));
            last.write(regions.program(), precedents);
        }
    }
}
