package org.accrun.tools.events;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.data.ActivityQueues;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Event;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.ProgramMemory;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.execution.EntryPoint;
import org.accrun.runtime.execution.Run;
import org.accrun.runtime.observe.Observer;
import org.accrun.tools.source.Definition;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Sources;
import org.accrun.tools.source.Statement;
import org.jspecify.annotations.Nullable;

/** OpenACC's profiling interface: it turns the runtime's events into those of {@code acc_prof.h}. */
@SuppressWarnings("restricted")
public final class Callbacks implements Observer {
    /** Values of {@code acc_event_t}. The end of an event comes next after its start. */
    private static final int DEVICE_INIT = 1;

    private static final int DEVICE_SHUTDOWN = 3;
    private static final int RUNTIME_SHUTDOWN = 5;
    private static final int CREATE = 6;
    private static final int DELETE = 7;
    private static final int ALLOC = 8;
    private static final int FREE = 9;
    private static final int ENTER_DATA = 10;
    private static final int EXIT_DATA = 12;
    private static final int UPDATE = 14;
    private static final int COMPUTE = 16;
    private static final int LAUNCH = 18;
    private static final int UPLOAD = 20;
    private static final int DOWNLOAD = 22;
    private static final int WAIT = 24;

    private static final int RUNTIME_API = 15;

    private record Begun(int type, CallbackArguments arguments) {}

    /** What one thread is in the middle of. */
    private static final class Progress {
        final int number;
        final Deque<Begun> begun = new ArrayDeque<>();

        @Nullable
        Site site;

        @Nullable
        DeviceInfo device;

        /** How many events were under way when the present call began. */
        int outer;

        /** A callback's own calls of the API raise no events. */
        boolean inCallback;

        Progress(int number) {
            this.number = number;
        }
    }

    private final Run run;
    private final Sources sources;
    private final Registrations registrations = new Registrations();
    private final Map<Thread, Progress> threads = new ConcurrentHashMap<>();
    private final Map<CompiledKernel, Kernel> kernels = Collections.synchronizedMap(new IdentityHashMap<>());
    private final Map<String, MemorySegment> strings = new ConcurrentHashMap<>();
    private final List<DeviceInfo> opened = new CopyOnWriteArrayList<>();
    private final Arena arena = Arena.ofAuto();

    /** {@code libraries} are the paths of shared libraries that each define {@code acc_register_library}. */
    public Callbacks(Run run, Sources sources, List<String> libraries) {
        this.run = run;
        this.sources = sources;
        libraries.forEach(this::load);
    }

    private void load(String library) {
        MemorySegment function;
        try {
            function = SymbolLookup.libraryLookup(library, Arena.global())
                    .find("acc_register_library")
                    .orElseThrow(
                            () -> Failure.machine("ACC_PROFLIB: " + library + " does not define acc_register_library"));
        } catch (IllegalArgumentException e) {
            throw Failure.machine("ACC_PROFLIB: cannot load " + library);
        }
        Linker linker = Linker.nativeLinker();
        FunctionDescriptor register =
                FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT, ValueLayout.JAVA_LONG, ValueLayout.JAVA_INT);
        try {
            MethodHandle change = MethodHandles.lookup()
                    .findVirtual(
                            Registrations.class,
                            "change",
                            register.toMethodType().appendParameterTypes(boolean.class))
                    .bindTo(registrations);
            linker.downcallHandle(
                            function,
                            FunctionDescriptor.ofVoid(ValueLayout.ADDRESS, ValueLayout.ADDRESS, ValueLayout.ADDRESS))
                    .invokeExact(
                            linker.upcallStub(MethodHandles.insertArguments(change, 3, true), register, arena),
                            linker.upcallStub(MethodHandles.insertArguments(change, 3, false), register, arena),
                            linker.upcallStub(
                                    MethodHandles.empty(MethodType.methodType(long.class, long.class)),
                                    FunctionDescriptor.of(ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG),
                                    arena));
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** The program hears of every copy, and must not be able to tell that data stays. */
    @Override
    public boolean copiesAtOnce() {
        return true;
    }

    @Override
    public List<EntryPoint> entryPoints() {
        return Stream.of(true, false)
                .map(on -> new EntryPoint(
                        on ? "acc_prof_register" : "acc_prof_unregister", "vipi", (event, function, how, _, _, _) -> {
                            registrations.change((int) event, function, (int) how, on);
                            return 0;
                        }))
                .toList();
    }

    @Override
    public void on(Event event) {
        Progress progress = progress();
        if (progress.inCallback) {
            return;
        }
        switch (event) {
            case Event.Call e -> call(e, progress);
            case Event.Compiled e -> kernels.put(e.compiled(), e.kernel());
            case Event.Opening e -> {
                progress.device = e.device();
                opened.add(e.device());
                begin(
                        DEVICE_INIT,
                        arguments(
                                progress,
                                ActivityQueues.SYNCHRONOUS,
                                progress.site == null || progress.site.kind() != Site.Kind.INIT),
                        progress);
            }
            case Event.Opened _ -> endOne(progress);
            case Event.Mapped e -> memory(List.of(ALLOC, CREATE), e.memory(), e.mapping(), progress);
            case Event.Unmapped e -> memory(List.of(DELETE, FREE), e.memory(), e.mapping(), progress);
            case Event.Copy e
            when e.direction() != ProgramMemory.Direction.WITHIN -> {
                if (e.queued()) {
                    endOne(progress);
                } else {
                    progress.device = e.memory().device().info();
                    begin(
                            e.direction() == ProgramMemory.Direction.TO_DEVICE ? UPLOAD : DOWNLOAD,
                            arguments(
                                            progress,
                                            e.queue().number(),
                                            isImplicit(e.traffic().variable(), progress))
                                    .with(name(e.traffic().variable(), progress), e.bytes(), e.host(), e.device()),
                            progress);
                }
            }
            case Event.Start e when kernels.get(e.kernel()) instanceof Kernel kernel -> launch(e, kernel, progress);
            default -> {}
        }
    }

    private void call(Event.Call call, Progress progress) {
        Site site = call.site();
        progress.site = site;
        boolean compute = site != null && site.isCompute();
        if (compute
                && (call.phase() == Event.Phase.ENTER
                        || Objects.requireNonNull(site).kind() == Site.Kind.OMP_PARALLEL)) {
            return;
        }
        if (call.returned()) {
            for (int open = progress.begun.size();
                    open > progress.outer - (compute && call.phase() == Event.Phase.LEAVE ? 1 : 0);
                    open--) {
                endOne(progress);
            }
            return;
        }
        if (compute && call.phase() == Event.Phase.LAUNCH) {
            begin(COMPUTE, arguments(progress, ActivityQueues.SYNCHRONOUS, false), progress);
        }
        progress.outer = progress.begun.size();
        int type = site == null
                ? ofRoutine(call.routine())
                : switch (site.kind()) {
                    case UPDATE -> UPDATE;
                    case WAIT -> WAIT;
                    case SHUTDOWN -> DEVICE_SHUTDOWN;
                    case INIT, SET, HOST_DATA -> 0;
                    default ->
                        site.kind() == Site.Kind.EXIT_DATA || call.phase() == Event.Phase.LEAVE
                                ? EXIT_DATA
                                : ENTER_DATA;
                };
        if (type != 0) {
            begin(type, arguments(progress, ActivityQueues.SYNCHRONOUS, compute), progress);
        }
    }

    private static int ofRoutine(String name) {
        return name.matches("acc_(p|present_or_)?(copyin|create).*")
                ? ENTER_DATA
                : name.matches("acc_(copyout|delete).*")
                        ? EXIT_DATA
                        : name.startsWith("acc_update")
                                ? UPDATE
                                : name.matches("acc_(async_)?wait.*")
                                        ? WAIT
                                        : name.startsWith("acc_shutdown") ? DEVICE_SHUTDOWN : 0;
    }

    private void launch(Event.Start start, Kernel kernel, Progress progress) {
        // A compute construct's data is entered once its first kernel starts.
        if (start.queued()
                || (!progress.begun.isEmpty() && progress.begun.getFirst().type() == ENTER_DATA)) {
            endOne(progress);
        }
        if (!start.queued()) {
            progress.device = start.queue().memory().device().info();
            begin(
                    LAUNCH,
                    arguments(progress, start.queue().number(), false)
                            .with(string(kernel.name()), start.groups(), 1, kernel.groupSize()),
                    progress);
        }
    }

    private void memory(List<Integer> types, DeviceMemory memory, Mapping mapping, Progress progress) {
        progress.device = memory.device().info();
        String name = mapping.section().name();
        for (int type : types) {
            deliver(
                    type,
                    arguments(progress, ActivityQueues.SYNCHRONOUS, isImplicit(name, progress))
                            .with(
                                    name(name, progress),
                                    mapping.section().bytes(),
                                    mapping.start(),
                                    mapping.deviceStart()),
                    false,
                    progress);
        }
    }

    /** A routine of the API knows no variable. */
    private long name(String variable, Progress progress) {
        return progress.site == null ? 0 : string(variable);
    }

    private static boolean isImplicit(String variable, Progress progress) {
        return progress.site != null
                && progress.site.variables().stream()
                        .noneMatch(row -> row.text().equals(variable));
    }

    @Override
    public boolean end(boolean orderly) {
        Progress progress = progress();
        progress.site = null;
        for (DeviceInfo device : orderly ? opened : List.<DeviceInfo>of()) {
            progress.device = device;
            begin(DEVICE_SHUTDOWN, arguments(progress, ActivityQueues.SYNCHRONOUS, true), progress);
            endOne(progress);
        }
        if (orderly) {
            deliver(RUNTIME_SHUTDOWN, arguments(progress, ActivityQueues.SYNCHRONOUS, true), false, progress);
        }
        return true;
    }

    private void begin(int type, CallbackArguments arguments, Progress progress) {
        progress.begun.push(new Begun(type, arguments));
        deliver(type, arguments, false, progress);
    }

    private void endOne(Progress progress) {
        Begun begun = progress.begun.pop();
        deliver(begun.type() + 1, begun.arguments(), true, progress);
    }

    private void deliver(int type, CallbackArguments arguments, boolean backwards, Progress progress) {
        List<Long> callbacks = registrations.of(type);
        progress.inCallback = true;
        try {
            arguments.deliver(type, backwards ? callbacks.reversed() : callbacks);
        } finally {
            progress.inCallback = false;
        }
    }

    private CallbackArguments arguments(Progress progress, int async, boolean implicit) {
        Site site = progress.site;
        Position position = site == null ? Position.UNKNOWN : site.position();
        SourceFile file = sources.file(position.file());
        Optional<Definition> function = file.definitionAround(position.line());
        int[] lines = {
            site == null ? -1 : position.line(),
            file.directiveAt(position.line()).map(Statement::end).orElse(-1),
            function.map(Definition::line).orElse(-1),
            function.map(Definition::end).orElse(-1)
        };
        return new CallbackArguments(
                progress.device != null
                        ? progress.device
                        : run.devices().initial().info(),
                progress.number,
                async,
                site == null ? 0 : string(position.file()),
                function.map(d -> string(d.name())).orElse(0L),
                lines,
                site == null ? RUNTIME_API : construct(site.kind()),
                implicit);
    }

    /** The value of {@code acc_construct_t}. */
    private static int construct(Site.Kind kind) {
        return switch (kind) {
            case PARALLEL, OMP_PARALLEL -> 0;
            case KERNELS -> 1;
            case DATA -> 3;
            case ENTER_DATA -> 4;
            case EXIT_DATA -> 5;
            case HOST_DATA -> 6;
            case DECLARE -> 8;
            case INIT -> 9;
            case SHUTDOWN -> 10;
            case SET -> 11;
            case UPDATE -> 12;
            case WAIT -> 14;
            case SERIAL -> 16;
        };
    }

    private long string(String text) {
        return strings.computeIfAbsent(text, arena::allocateFrom).address();
    }

    private Progress progress() {
        return threads.computeIfAbsent(Thread.currentThread(), _ -> new Progress(threads.size()));
    }
}
