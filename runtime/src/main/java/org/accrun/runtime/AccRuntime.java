package org.accrun.runtime;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Program;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.execution.Anticipation;
import org.accrun.runtime.execution.EntryPoint;
import org.accrun.runtime.execution.EntryPoints;
import org.accrun.runtime.execution.OutsideCalls;
import org.accrun.runtime.execution.Run;
import org.accrun.runtime.execution.StoredRegions;
import org.accrun.runtime.memory.HostWatch;
import org.accrun.runtime.memory.NativeHost;
import org.accrun.runtime.observe.ObservedCalls;
import org.accrun.runtime.observe.ObservedCode;
import org.accrun.runtime.observe.Observer;
import org.accrun.runtime.rehearsal.Rehearsal;
import org.accrun.runtime.selection.Backends;
import org.accrun.runtime.selection.RuntimeOptions;
import org.jspecify.annotations.Nullable;

/**
 * The OpenACC runtime of one program.
 *
 * <p>Host code calls the {@code execution} package, which decodes each {@code directive}, finds the device through
 * {@code selection}, and carries out clauses on its {@code data}. A compute construct gives its {@code region}'s view of
 * that data to the code in {@code launch}, which drives a {@code device}.
 */
public final class AccRuntime implements AutoCloseable {
    /** What the JVM has compiled serves every run in it. */
    private static final AtomicBoolean REHEARSED = new AtomicBoolean();

    private final Run run;
    private final EntryPoints entryPoints;
    private final Anticipation anticipation;
    private @Nullable Observer observer;
    private CompletableFuture<?> awaited = CompletableFuture.completedFuture(null);
    private volatile boolean closed;

    /**
     * Opens no device and reads no program until a directive needs them.
     *
     * @param program see {@link StoredRegions}
     * @param messages receives each warning and note once; an error is thrown from an entry point as a {@link Failure}
     */
    public AccRuntime(RuntimeOptions options, IntFunction<Program> program, Consumer<Diagnostic> messages) {
        this(Run.of(options, new Backends(), new StoredRegions(program), messages));
    }

    AccRuntime(Run run) {
        this.run = run;
        this.entryPoints = new EntryPoints(run);
        this.anticipation = new Anticipation(run);
    }

    /** Has a tool follow the run. Called before {@link #entryPoints}. */
    public void observe(java.util.function.Function<Run, Observer> tool) {
        observer = observer == null ? tool.apply(run) : Observer.both(observer, tool.apply(run));
        run.devices().observe(observer);
        Observer all = observer;
        run.regions()
                .observe(
                        (index, code) -> all.runsRegions() ? new ObservedCode(index, code, all) : code,
                        all.skipsColdTier());
    }

    /** Lets the tools have their say once the program has ended, and returns whether they found all well. */
    public boolean endObserving(boolean orderly) {
        return observer == null || observer.end(orderly);
    }

    /** The functions that host code may call. */
    public List<EntryPoint> entryPoints() {
        if (observer == null) {
            return entryPoints.all();
        }
        ObservedCalls calls = new ObservedCalls(run, observer);
        return Stream.concat(entryPoints.all().stream().map(calls::wrap), observer.entryPoints().stream())
                .toList();
    }

    /**
     * Lets the host go on while a synchronous region runs, where the program cannot tell. The caller sees to it that the
     * program's clocks call {@link #catchUp}.
     */
    public void allowRunningAhead(boolean hasLibraries) {
        run.program().pace().clocksCatchUp(hasLibraries);
    }

    /** Has other threads work ahead of the program. See {@link Anticipation#begin}. */
    public void anticipate(boolean keepsData, boolean driversMayEnd) {
        if (Anticipation.spareCores() > 0 && !REHEARSED.getAndSet(true)) {
            CompletableFuture<?> played = CompletableFuture.runAsync(
                    () -> Rehearsal.play(() -> closed && driversMayEnd),
                    task -> Thread.ofPlatform().daemon().name("accrun-rehearse").start(task));
            // The JVM's own exit handlers then run too, after which it crashes at its next collection.
            awaited = driversMayEnd ? played.exceptionally(_ -> null) : awaited;
        }
        anticipation.begin(keepsData, driversMayEnd);
    }

    /** For those who call the program's functions from outside. */
    public OutsideCalls outsideCalls() {
        return new OutsideCalls(run, entryPoints);
    }

    /** Names the program's native libraries, on the thread that will run it, and before {@link #anticipate}. */
    public void shareDeviceWith(List<String> libraries) {
        run.devices().shareWith(libraries);
    }

    /** Makes all heap data present and coherent for regions, as managed memory would. */
    public void manageHeap() {
        run.program().allocations().manageHeap();
    }

    /** Has the runtime ask a native host for what other host code tells it. Called before any entry point. */
    public void follow(NativeHost host) {
        run.program().allocations().follow(host);
        run.program().locals().follow(host);
    }

    /** What sees host code use the data that stays on a device. */
    public HostWatch watch() {
        return run.program().allocations().watch();
    }

    /** Has the report's regions timed on their devices. */
    public void timeKernels() {
        run.program().pace().time();
    }

    /** Waits for the synchronous regions that are still running. */
    public void catchUp() {
        run.catchUp();
    }

    /** Waits for the work that the program left queued when it ended normally, which may fail. */
    public void finish() {
        for (DataEnvironment device : run.devices().inUse()) {
            synchronized (device) {
                device.finish();
            }
        }
    }

    /** Adds to the report a failure that stopped the run, or messages that were told before it. It shows nothing. */
    public void record(List<Diagnostic> diagnostics) {
        for (Diagnostic diagnostic : diagnostics) {
            run.messages().keep(diagnostic);
        }
    }

    /** Gives the user a message, unless that has been done. */
    public void tell(Diagnostic diagnostic) {
        run.messages().tell(diagnostic);
    }

    /** The report as JSON, which can be had after {@link #close} too. */
    public String report() {
        int rank = run.devices().rank().number();
        try {
            DeviceInfo device = run.devices().reported();
            return run.report()
                    .toJson(
                            rank,
                            device.kind().word(),
                            device.name(),
                            run.messages(),
                            run.program().pace().waiting());
        } catch (Failure absent) {
            return run.report()
                    .toJson(
                            rank,
                            "none",
                            "",
                            run.messages(),
                            run.program().pace().waiting());
        }
    }

    /** The text of {@code accrun devices}. */
    public static String describeDevices() {
        return new Backends().describe();
    }

    @Override
    public void close() {
        closed = true;
        watch().disable();
        anticipation.close();
        awaited.join();
        for (DataEnvironment device : run.devices().inUse()) {
            synchronized (device) {
                device.close();
            }
        }
        run.program().close();
    }
}
