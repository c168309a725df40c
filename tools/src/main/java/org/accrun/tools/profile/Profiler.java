package org.accrun.tools.profile;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.files.CacheDirectory;
import org.accrun.frontend.host.MarkedLoops;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Event;
import org.accrun.runtime.data.ObservedQueue;
import org.accrun.runtime.data.ProgramMemory;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.execution.EntryPoint;
import org.accrun.runtime.observe.Observer;
import org.accrun.runtime.report.Report;
import org.accrun.tools.source.Sources;
import org.jspecify.annotations.Nullable;

/** The observer behind {@code --profile}. It leaves launches as they are, replays and the cold tier included. */
public final class Profiler implements Observer {
    /** A copy of this size takes far longer than timing it does. */
    private static final long ALWAYS_TIMED_BYTES = 4 << 20;

    /** What one thread is in the middle of. */
    private static final class Progress {
        final Thread thread = Thread.currentThread();

        @Nullable
        Site site;

        int depth;
        long since;

        /** When its call began, put off by each wait since. What is left before a kernel is compiled is analysis. */
        long analysingSince;

        long waitingSince;

        /** The region that it runs in place. */
        @Nullable
        Site onHost;

        long onHostSince;
    }

    private record Part(NestProfile nest, KernelTiming timing, String name) {}

    private record CopyKey(
            Position position, String variable, ProgramMemory.Direction direction, DeviceMemory memory) {}

    private final Sources sources;
    private final Report report;
    private final double preparing;
    private final Consumer<Profile> receiver;
    private final Timeline timeline;
    private final boolean everyLaunch;
    private final Progress main = new Progress();
    private final Map<Thread, Progress> otherThreads = new HashMap<>();
    private final IdentityHashMap<Site, RegionProfile> bySite = new IdentityHashMap<>();
    private final Map<String, RegionProfile> directives = new LinkedHashMap<>();
    private final IdentityHashMap<CompiledKernel, Part> kernels = new IdentityHashMap<>();
    private final Set<CompiledKernel> launched = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<CopyKey, CopyProfile> copies = new LinkedHashMap<>();
    private final IdentityHashMap<ObservedQueue, QueueTimer> timers = new IdentityHashMap<>();
    private final Set<DeviceMemory> devices = new LinkedHashSet<>();
    private volatile @Nullable HostSampler sampler;
    private long inRuntime;
    private long opening;
    private double compiling;
    private double analysing;
    private double loading;
    private boolean ended;

    /** Whether the main thread is running the program's own code, outside any region. */
    private volatile boolean inHostCode = true;

    /** How much is wanted of a run. */
    public enum Detail {
        /** Times, with rates against each device's peak. */
        SUMMARY,
        /** That and each span, which costs more. */
        TIMELINE,
        /** The time of every launch, all of them on the device, and no peak. */
        LAUNCHES
    }

    /** Made on the program's main thread, just before the program starts. */
    public Profiler(Sources sources, Report report, double preparing, Detail detail, Consumer<Profile> receiver) {
        this.sources = sources;
        this.report = report;
        this.preparing = preparing;
        this.receiver = receiver;
        this.timeline = new Timeline(detail == Detail.TIMELINE);
        this.everyLaunch = detail == Detail.LAUNCHES;
    }

    @Override
    public List<EntryPoint> entryPoints() {
        return everyLaunch
                ? List.of()
                : List.of(new EntryPoint(MarkedLoops.FUNCTION, "vp", (variable, _, _, _, _, _) -> {
                    mainStarts(variable);
                    return 0;
                }));
    }

    private synchronized void mainStarts(long variable) {
        if (sampler == null) {
            loading = timeline.now() - inRuntime / 1e9;
            sampler = new HostSampler(variable, () -> inHostCode);
        }
    }

    @Override
    public boolean skipsColdTier() {
        return everyLaunch;
    }

    @Override
    public void on(Event event) {
        if (event instanceof Event.Copy copy) {
            // This may wait for a thread that is finishing the queue, and which has yet to tell of that.
            copy.queue().submit();
        }
        if (!(event instanceof Event.Call call)
                || call.phase() != Event.Phase.ENTER
                || !Objects.requireNonNull(call.site()).isCompute()) {
            record(event);
        }
    }

    private synchronized void record(Event event) {
        if (ended) {
            return;
        }
        Progress progress = Thread.currentThread().equals(main.thread)
                ? main
                : otherThreads.computeIfAbsent(Thread.currentThread(), _ -> new Progress());
        if (event instanceof Event.Call call) {
            call(call, progress);
        } else if (event instanceof Event.Start start) {
            start(start);
        } else if (event instanceof Event.Finish finish) {
            finish(finish, progress);
        } else if (event instanceof Event.Copy copy && copy.direction() != ProgramMemory.Direction.WITHIN) {
            copy(copy, progress);
        } else if (event instanceof Event.Scheduled e) {
            directive(Objects.requireNonNull(progress.site))
                    .nest(e.parallelism().nest().position(), e.memory().device().info())
                    .scheduled(e.parallelism(), e.schedule(), e.scale());
        } else if (event instanceof Event.Compiled e) {
            NestProfile nest = directive(Objects.requireNonNull(progress.site))
                    .nest(e.kernel().position(), e.memory().device().info());
            boolean finishes =
                    !e.kernel().name().endsWith("_" + e.kernel().position().line());
            kernels.put(
                    e.compiled(),
                    new Part(nest, finishes ? nest.finishing : nest.main, finishes ? "reduction" : "kernel"));
            compiling += e.seconds();
            long now = System.nanoTime();
            analysing += Math.max(0, (now - progress.analysingSince) / 1e9 - e.seconds());
            progress.analysingSince = now;
            past(progress, Span.Kind.COMPILE, "compile", nest.position, e.seconds());
        } else if (event instanceof Event.Opened e) {
            devices.add(e.memory());
            opening += e.nanoseconds();
            progress.analysingSince += e.nanoseconds();
            past(progress, Span.Kind.COMPILE, "open the device", Position.UNKNOWN, e.nanoseconds() / 1e9);
        }
    }

    private void finish(Event.Finish finish, Progress progress) {
        inside(progress, !finish.done());
        long now = System.nanoTime();
        progress.analysingSince += finish.done() ? now - progress.waitingSince : 0;
        progress.waitingSince = now;
    }

    private void call(Event.Call call, Progress progress) {
        Site site = call.site();
        if (!call.returned()) {
            progress.site = site;
            if (site != null && call.phase() != Event.Phase.LEAVE) {
                directive(site).reached++;
            } else if (site != null && site.equals(progress.onHost)) {
                long elapsed = System.nanoTime() - progress.onHostSince;
                directive(site).hostNanoseconds += elapsed;
                progress.onHost = null;
                past(
                        progress,
                        Span.Kind.HOST_REGION,
                        directive(site).construct() + " on the host",
                        site.position(),
                        elapsed / 1e9);
            }
        } else if (call.onHost() && site != null) {
            directive(site).hostLaunches++;
            progress.onHostSince = progress.onHost == null ? System.nanoTime() : progress.onHostSince;
            progress.onHost = progress.onHost == null ? site : progress.onHost;
        }
        // The end of a compute construct without data clauses does nothing that is worth two readings of the clock.
        if (site != null
                && site.isCompute()
                && call.phase() == Event.Phase.LEAVE
                && site.variables().isEmpty()) {
            inHostCode = main.depth == 0 && main.onHost == null;
            return;
        }
        inside(progress, !call.returned());
        if (site == null && call.returned() && call.routine().equals(Event.Call.REGISTER)) {
            opening += System.nanoTime() - progress.since;
            loading = timeline.now() - inRuntime / 1e9;
        }
        if (call.returned() && timeline.hasRoom()) {
            String name = site == null
                    ? call.routine().replace(Event.Call.REGISTER, "find the device")
                    : (call.phase() == Event.Phase.LEAVE ? "end of " : "")
                            + directive(site).construct();
            past(
                    progress,
                    Span.Kind.DIRECTIVE,
                    name,
                    site == null ? Position.UNKNOWN : site.position(),
                    (System.nanoTime() - progress.since) / 1e9);
        }
    }

    /** Notes that the thread enters the runtime or leaves it. */
    private void inside(Progress progress, boolean enters) {
        if (enters ? progress.depth++ == 0 : --progress.depth == 0) {
            long now = System.nanoTime();
            if (enters) {
                progress.since = now;
                progress.analysingSince = now;
            } else if (progress.equals(main)) {
                inRuntime += now - progress.since;
            }
            inHostCode = main.depth == 0 && main.onHost == null;
        }
    }

    private void past(Progress progress, Span.Kind kind, String name, Position position, double seconds) {
        if (timeline.hasRoom()) {
            String track = progress.equals(main) ? "host" : "host thread " + progress.thread.threadId();
            timeline.add(new Span(track, kind, name, position, 0, timeline.now() - seconds, seconds));
        }
    }

    private void start(Event.Start start) {
        Part part = Objects.requireNonNull(kernels.get(start.kernel()));
        QueueTimer timer = timer(start.queue());
        if (start.queued()) {
            timer.end(() -> new Span(timer.track(), Span.Kind.KERNEL, part.name(), part.nest().position, 0, 0, 0));
            return;
        }
        if (part.timing().equals(part.nest().main)) {
            part.nest().started(start.groups());
        }
        // A GPU's first launch is like any other.
        boolean first = !everyLaunch && !part.nest().device.gpu() && launched.add(start.kernel());
        timer.begin(first ? part.timing().first : part.timing().later, everyLaunch || first);
    }

    private void copy(Event.Copy copy, Progress progress) {
        CopyProfile profile = copies.computeIfAbsent(
                new CopyKey(copy.traffic().position(), copy.traffic().variable(), copy.direction(), copy.memory()),
                _ -> new CopyProfile(copy, progress.site));
        QueueTimer timer = timer((ObservedQueue) copy.queue().observed());
        if (copy.queued()) {
            Span.Kind kind = profile.toDevice ? Span.Kind.TO_DEVICE : Span.Kind.TO_HOST;
            timer.end(() -> new Span(
                    timer.track(),
                    kind,
                    profile.variable + (profile.toDevice ? " to the device" : " to the host"),
                    profile.position,
                    copy.bytes(),
                    0,
                    0));
        } else {
            profile.count(copy);
            timer.begin(profile.timingOf(copy.bytes()), everyLaunch || copy.bytes() >= ALWAYS_TIMED_BYTES);
        }
    }

    private QueueTimer timer(ObservedQueue queue) {
        QueueTimer timer = timers.get(queue);
        if (timer == null) {
            timer = new QueueTimer(queue, timeline);
            timers.put(queue, timer);
        }
        return timer;
    }

    /** The instances of a template count as one. */
    private RegionProfile directive(Site site) {
        RegionProfile known = bySite.get(site);
        if (known == null) {
            known = directives.computeIfAbsent(site.position() + " " + site.kind(), _ -> new RegionProfile(site));
            bySite.put(site, known);
        }
        return known;
    }

    @Override
    public boolean end(boolean orderly) {
        double running = timeline.close();
        Map<DeviceInfo, Peak> peaks = new LinkedHashMap<>();
        synchronized (this) {
            ended = true;
            inHostCode = false;
            inRuntime += main.depth > 0 ? System.nanoTime() - main.since : 0;
        }
        Map<Position, Double> hostLines = sampler instanceof HostSampler started ? started.stop() : Map.of();
        try {
            for (QueueTimer timer : timers.values()) {
                if (orderly) {
                    timer.finish();
                }
                timer.collect();
            }
            for (DeviceMemory memory : everyLaunch ? Set.<DeviceMemory>of() : devices) {
                Peak.of(
                                memory,
                                CacheDirectory.path().resolve("peaks"),
                                orderly,
                                peak -> isPassed(peak, memory.device().info()))
                        .ifPresent(peak -> peaks.put(memory.device().info(), peak));
            }
        } catch (Failure broken) {
            // What stopped the run has left the device unusable, and has been told.
            if (orderly) {
                throw broken;
            }
        }
        receiver.accept(profile(running, hostLines, peaks));
        return true;
    }

    private boolean isPassed(Peak peak, DeviceInfo device) {
        return copies.values().stream()
                .anyMatch(copy -> copy.device.equals(device)
                        && (double) copy.bytes() > copy.timing().seconds() * peak.copying(copy.toDevice));
    }

    private synchronized Profile profile(double running, Map<Position, Double> hostLines, Map<DeviceInfo, Peak> peaks) {
        return new Profile(
                sources,
                preparing + loading,
                running - loading,
                inRuntime / 1e9,
                opening / 1e9,
                analysing,
                compiling,
                List.copyOf(directives.values()),
                copies.values().stream()
                        .sorted(Comparator.comparingDouble(
                                        (CopyProfile copy) -> copy.timing().seconds())
                                .reversed())
                        .toList(),
                report.saved().stream()
                        .sorted(Comparator.comparingLong(
                                traffic -> -traffic.spared().bytes()))
                        .toList(),
                hostLines,
                devices.stream().map(memory -> memory.device().info()).toList(),
                peaks,
                timeline);
    }
}
