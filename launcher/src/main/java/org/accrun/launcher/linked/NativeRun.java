package org.accrun.launcher.linked;

import java.io.PrintStream;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.elf.Payload;
import org.accrun.frontend.elf.Unit;
import org.accrun.frontend.host.MarkedLoops;
import org.accrun.frontend.host.PlaceNames;
import org.accrun.launcher.LinkedOptions;
import org.accrun.runtime.AccRuntime;
import org.accrun.runtime.execution.EntryPoint;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.HostWatch;
import org.accrun.tools.run.Stop;
import org.accrun.tools.run.Subject;
import org.accrun.tools.run.Supervisor;
import org.jspecify.annotations.Nullable;

/** The run of a native process, from the loading of its files to its exit. */
final class NativeRun {
    private static final String LAUNCH = "__accrun_launch";

    /** A function that host code has called. A signature's {@code i} has no meaning in its upper half. */
    private record Routine(EntryPoint.Body body, int narrow, boolean launches) {}

    private final PrintStream errors = System.err;
    private final DeviceCode code = new DeviceCode(errors::println);
    private final List<LoadedFile> added = new ArrayList<>();
    private final Map<String, EntryPoint> entryPoints = new HashMap<>();

    @SuppressWarnings("ThreadLocalUsage") // There is one run.
    private final ThreadLocal<Long> place = ThreadLocal.withInitial(() -> 0L);

    private volatile Routine[] routines = new Routine[1];
    private @Nullable Supervisor supervisor;
    private @Nullable HostWatch watch;
    private long switches;

    /** What kept the run from beginning in the background. The first directive stops with it. */
    private @Nullable RuntimeException obstacle;

    synchronized void add(long module) {
        added.add(LoadedFile.at(module));
        if (watch != null) {
            if (added.getLast().head().has(Unit.Fact.MANAGED)) {
                runtime().manageHeap();
            }
            code.add(List.of(added.getLast()));
            register();
        }
    }

    /** {@code line} is the address of the main thread's place if this is that thread, and else 0. */
    synchronized void begin(long switchAddress, long line, boolean interposed) {
        switches = switchAddress;
        try {
            prepare(line, interposed);
        } catch (RuntimeException e) {
            if (line != 0) {
                throw e;
            }
            obstacle = e;
        }
    }

    private void prepare(long line, boolean interposed) {
        LoadedFile outermost = added.stream()
                .filter(file -> file.name().equals(Payload.PROGRAM))
                .findFirst()
                .orElse(added.getLast());
        LinkedOptions options = new LinkedOptions(outermost.head().get(Unit.Fact.TARGET), all(Unit.Fact.FAST_MATH));
        Supervisor made = new Supervisor(options.settings(), errors, code::program, () -> position(place.get()));
        supervisor = made;
        made.reserveFiles();
        code.add(added);
        made.runtime().follow(new NativeProcess());
        Path name = ProcessHandle.current()
                .info()
                .command()
                .map(Path::of)
                .map(Path::getFileName)
                .orElse(Path.of("program"));
        made.prepare(
                new Subject(
                        code.first().named(name),
                        List.of(name),
                        added.stream()
                                .flatMap(file -> Stream.concat(
                                        file.head().list(Unit.Fact.LIBRARIES).stream(), Stream.of(file.name())))
                                .filter(library -> !library.equals(Payload.PROGRAM))
                                .toList(),
                        options.isManaged() || any(Unit.Fact.MANAGED),
                        any(Unit.Fact.CALLS_BACK),
                        !interposed,
                        all(Unit.Fact.REPORTS_ACCESSES) ? "" : "in files that were compiled with `accrun cc --check`"),
                null);
        made.runtime().entryPoints().forEach(entry -> entryPoints.put(entry.name(), entry));
        addOwnEntryPoints(made.runtime());
        watch = made.runtime().watch();
        register();
        if (line != 0) {
            invoke(MarkedLoops.FUNCTION, line, 0);
        }
    }

    private boolean any(Unit.Fact fact) {
        return added.stream().anyMatch(file -> file.head().has(fact));
    }

    private boolean all(Unit.Fact fact) {
        return added.stream().allMatch(file -> file.head().has(fact));
    }

    private void addOwnEntryPoints(AccRuntime runtime) {
        define("catch up", _ -> runtime.catchUp());
        define("surrender", _ -> runtime.watch().surrender());
        entryPoints.put("finish", new EntryPoint("finish", "il", (leaked, _, _, _, _, _) -> finish(leaked != 0)));
    }

    private void define(String name, LongConsumer action) {
        entryPoints.put(name, new EntryPoint(name, "v", (a, _, _, _, _, _) -> {
            action.accept(a);
            return 0;
        }));
    }

    private void register() {
        long[] symbols = code.symbols();
        invoke("__accrun_watch", switches, code.binds() ? 1 : 0);
        try (Arena arena = Arena.ofConfined()) {
            invoke(
                    "__accrun_register",
                    arena.allocateFrom(ValueLayout.JAVA_LONG, symbols).address(),
                    symbols.length);
        }
    }

    private void invoke(String name, long a, long b) {
        if (entryPoints.get(name) instanceof EntryPoint entry) {
            entry.body().call(a, b, 0, 0, 0, 0);
        }
    }

    /** A function that only a tool has does nothing without it, and gives -1. */
    synchronized int numberOf(String name) {
        if (obstacle != null && !name.equals("finish")) {
            throw obstacle;
        }
        EntryPoint entry = entryPoints.getOrDefault(
                name, new EntryPoint(name, "l", (_, _, _, _, _, _) -> name.equals("finish") ? 0 : -1));
        int narrow = 0;
        for (int i = 1; i < entry.signature().length(); i++) {
            narrow |= entry.signature().charAt(i) == 'i' ? 1 << (i - 1) : 0;
        }
        Routine[] more = Arrays.copyOf(routines, routines.length + 1);
        more[routines.length] = new Routine(entry.body(), narrow, name.equals(LAUNCH));
        routines = more;
        return more.length - 1;
    }

    long call(int number, long module, long at, long a, long b, long c, long d, long e, long f) {
        Routine routine = routines[number];
        if (module == 0) {
            return routine.body().call(a, b, c, d, e, f);
        }
        if (Objects.requireNonNull(supervisor).ending() != null) {
            throw Failure.program(
                    position(at), "a directive is reached after the program has ended; move it out of this destructor");
        }
        if (at != 0) {
            place.set(at);
        }
        int narrow = routine.narrow();
        HostWatch threads = Objects.requireNonNull(watch);
        threads.resume();
        long result = narrow == 0
                ? routine.body().call(routine.launches() ? code.region(module, a) : a, b, c, d, e, f)
                : routine.body()
                        .call(
                                cut(a, narrow),
                                cut(b, narrow >> 1),
                                cut(c, narrow >> 2),
                                cut(d, narrow >> 3),
                                cut(e, narrow >> 4),
                                cut(f, narrow >> 5));
        threads.pause();
        return result;
    }

    private static long cut(long argument, int narrow) {
        return (narrow & 1) == 0 ? argument : (int) argument;
    }

    /** Gives the status with which the tools would have the process end. */
    private int finish(boolean leaked) {
        AccRuntime runtime = runtime();
        if (leaked) {
            runtime.watch().surrender();
        }
        runtime.finish();
        int status = Objects.requireNonNull(supervisor)
                .end(Stop.exit(0), false, NativeProcess::flush)
                .status();
        runtime.close();
        return status;
    }

    /** Tells the user, writes the report, and gives the exit status. */
    int fail(Throwable thrown, long at) {
        if (System.getenv("ACCRUN_DEBUG") != null) {
            thrown.printStackTrace(errors);
        }
        // Java learns of a bad access a little late, so the runtime may have tripped over what it read meanwhile.
        Position position = thrown instanceof Failure failure
                ? failure.at(position(at)).diagnostics().getFirst().position()
                : position(at);
        Stop stop = NativeProcess.fault() != -1
                ? Stop.badPointer(position, NativeProcess.fault())
                : Stop.of(thrown, position(at));
        if (supervisor != null && supervisor.ending() == null) {
            return supervisor.end(stop, true, NativeProcess::flush).status();
        }
        NativeProcess.flush();
        stop.diagnostics().forEach(errors::println);
        return stop.status();
    }

    private AccRuntime runtime() {
        return Objects.requireNonNull(supervisor).runtime();
    }

    private static Position position(long place) {
        return place == 0 ? Position.UNKNOWN : PlaceNames.parse(HostMemory.string(place));
    }
}
