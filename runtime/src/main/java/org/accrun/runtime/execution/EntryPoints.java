package org.accrun.runtime.execution;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.accrun.compiler.LoopVerdict;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.data.ActivityQueues;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.data.ProgramMemory;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Pieces;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.memory.Allocation;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.HostWatch;
import org.accrun.runtime.report.RegionRecord;
import org.accrun.runtime.report.Traffic;
import org.accrun.runtime.selection.Controls;
import org.accrun.runtime.selection.DeviceType;
import org.jspecify.annotations.Nullable;

/** Leads each call from host code to the calling thread's state. A switch does this, because a hundred lambdas would slow start-up. */
public final class EntryPoints {
    private record Caller(long threadId, HostThread state) {}

    private static final int SYNCHRONOUS = ActivityQueues.SYNCHRONOUS;

    private final Run run;
    private final HostWatch watch;
    private final OpenMpLocks locks = new OpenMpLocks();
    private final ErrorRoutine errorRoutine = new ErrorRoutine();
    private final Map<String, MemorySegment> strings = new ConcurrentHashMap<>();

    /** Not a ThreadLocal, which would keep a closed runtime alive for as long as the thread that called it. */
    private final Map<Thread, Caller> callers = new WeakHashMap<>();

    private volatile @Nullable Caller lastCaller;

    public EntryPoints(Run run) {
        this.run = run;
        this.watch = run.program().allocations().watch();
    }

    public List<EntryPoint> all() {
        List<EntryPoint> all = new ArrayList<>();
        for (Routine routine : Routine.values()) {
            all.add(new EntryPoint(routine.symbol(), routine.signature, new Body(routine)));
        }
        return all;
    }

    HostThread thread() {
        Caller caller = lastCaller;
        if (caller == null || caller.threadId() != Thread.currentThread().threadId()) {
            synchronized (callers) {
                caller = callers.get(Thread.currentThread());
                if (caller == null) {
                    caller = new Caller(Thread.currentThread().threadId(), new HostThread(run));
                    callers.put(Thread.currentThread(), caller);
                }
            }
            lastCaller = caller;
        }
        return caller.state();
    }

    private final class Body implements EntryPoint.Body {
        private final Routine routine;
        private final Routine.Group group;
        private volatile @Nullable Site site;

        Body(Routine routine) {
            this.routine = routine;
            this.group = routine.group();
        }

        @Override
        public long call(long a, long b, long c, long d, long e, long f) {
            try {
                return perform(a, b, c, d, e, f);
            } catch (Failure failure) {
                errorRoutine.tell(failure, run.messages());
                throw failure;
            }
        }

        private long perform(long a, long b, long c, long d, long e, long f) {
            return switch (group) {
                case ABI -> abi(routine, a, b, c, d);
                case DEVICES ->
                    routine == Routine.ACC_SET_ERROR_ROUTINE
                            ? errorRoutine.set(a)
                            : devices(routine, thread(), (int) a, (int) b, (int) c);
                case QUEUES -> QueueRoutines.call(routine, thread(), (int) a, b, (int) c);
                case DATA -> data(a, b, c);
                case MEMORY -> memory(routine, thread().controls(), a, b, c, (int) d, (int) e, (int) f);
                case OPEN_MP -> openMp(routine, a);
            };
        }

        private long data(long address, long second, long third) {
            Site known = site;
            if (known == null) {
                known = siteOf(routine);
                site = known;
            }
            boolean sized = routine.signature.contains("l");
            long async = !routine.takesAsync ? SYNCHRONOUS : (int) (sized ? third : second);
            if (address != 0) {
                thread().routine(known, address, sized ? second : 8, async);
            }
            return routine.signature.charAt(0) == 'p'
                    ? Addresses.onDevice(thread().controls().current(), address)
                    : 0;
        }
    }

    private long abi(Routine routine, long a, long b, long c, long d) {
        switch (routine) {
            case ACCRUN_BEGIN -> {
                return thread().begin(run.sites().at(a), b);
            }
            case ACCRUN_LAUNCH -> {
                return thread().launch((int) a, b) ? 1 : 0;
            }
            case ACCRUN_USE_DEVICE -> {
                return thread().useDevice(run.sites().at(a), b);
            }
            case ACCRUN_END -> thread().end(HostMemory.word(a));
            case ACCRUN_DIRECTIVE -> thread().directive(run.sites().at(a), b);
            case ACCRUN_ALLOCATED -> run.program().allocations().add(a, b);
            case ACCRUN_FREED -> run.program().allocations().remove(a);
            case ACCRUN_LOCAL -> run.program().locals().add(a, b);
            case ACCRUN_STATIC ->
                run.program().allocations().add(a, b, (int) c == 0 ? Allocation.Kind.GLOBAL : Allocation.Kind.CONSTANT);
            case ACCRUN_WATCH -> run.program().describe(a, (int) b != 0);
            case ACCRUN_SURROGATE -> {
                return thread().global(a);
            }
            case ACCRUN_TOUCH -> watch.before(HostAccess.numbered((int) c), a, a + Math.clamp(b, 0, Pieces.LIMIT));
            case ACCRUN_TOUCH_BLOCK -> watch.before(HostAccess.numbered((int) b), a);
            case ACCRUN_ESCAPE -> watch.escape(a);
            case ACCRUN_RECEIVING -> watch.receives().begun(a, b, (int) c);
            case ACCRUN_AWAITING -> watch.receives().awaited(a, (int) b, c, (int) d != 0);
            case ACCRUN_UNCHECKED -> {
                run.catchUp();
                return watch.uncheckedBegins((int) a != 0) ? 1 : 0;
            }
            case ACCRUN_CHECKED -> watch.uncheckedEnds();
            case ACCRUN_PAUSE -> watch.pause();
            case ACCRUN_RESUME -> watch.resume();
            case ACCRUN_TEAM -> recordTeam(HostMemory.string(a), (int) b, (int) c, (int) d);
            case ACCRUN_TEAM_SIZE -> {
                return run.devices().openMpThreads();
            }
            default -> {
                run.program().register(a, b, c, d);
                if (!run.devices().isAutomatic()) {
                    run.devices().initial(); // an absent device stops the program before it has done anything
                }
            }
        }
        return 0;
    }

    private long devices(Routine routine, HostThread thread, int a, int b, int c) {
        Controls controls = thread.controls();
        DeviceRoutines routines = new DeviceRoutines(run, controls);
        return switch (routine) {
            case ACC_GET_NUM_DEVICES -> {
                DeviceType type = DeviceType.numbered(a);
                yield type == null ? 0 : controls.devicesOf(type).size();
            }
            case ACC_GET_DEVICE_TYPE ->
                DeviceType.of(controls.current().info().kind()).number();
            case ACC_GET_DEVICE_NUM -> controls.numberOf(DeviceRoutines.type(a));
            case ACC_GET_PROPERTY -> routines.property(a, DeviceRoutines.type(b), c);
            case ACC_GET_PROPERTY_STRING -> {
                String text = routines.textProperty(a, DeviceRoutines.type(b), c);
                yield text == null
                        ? 0
                        : strings.computeIfAbsent(text, Arena.ofAuto()::allocateFrom)
                                .address();
            }
            case ACC_ON_DEVICE -> thread.isOn(DeviceType.numbered(a)) ? 1 : 0;
            default -> {
                Site.Kind action =
                        switch (routine) {
                            case ACC_INIT, ACC_INIT_DEVICE -> Site.Kind.INIT;
                            case ACC_SHUTDOWN, ACC_SHUTDOWN_DEVICE -> Site.Kind.SHUTDOWN;
                            default -> Site.Kind.SET;
                        };
                boolean numbered = routine.signature.equals("vii");
                routines.act(
                        action,
                        DeviceRoutines.type(numbered ? b : a),
                        numbered ? a : DeviceRoutines.ANY,
                        Position.UNKNOWN);
                yield 0;
            }
        };
    }

    private Site siteOf(Routine routine) {
        Clause clause =
                switch (routine) {
                    case ACC_COPYIN, ACC_PCOPYIN, ACC_PRESENT_OR_COPYIN, ACC_COPYIN_ASYNC -> Clause.COPYIN;
                    case ACC_CREATE, ACC_PCREATE, ACC_PRESENT_OR_CREATE, ACC_CREATE_ASYNC -> Clause.CREATE;
                    case ACC_ATTACH, ACC_ATTACH_ASYNC -> Clause.ATTACH;
                    case ACC_UPDATE_DEVICE, ACC_UPDATE_DEVICE_ASYNC -> Clause.UPDATE_DEVICE;
                    case ACC_UPDATE_SELF, ACC_UPDATE_SELF_ASYNC -> Clause.UPDATE_SELF;
                    case ACC_COPYOUT, ACC_COPYOUT_ASYNC, ACC_COPYOUT_FINALIZE, ACC_COPYOUT_FINALIZE_ASYNC ->
                        Clause.COPYOUT;
                    case ACC_DELETE, ACC_DELETE_ASYNC, ACC_DELETE_FINALIZE, ACC_DELETE_FINALIZE_ASYNC -> Clause.DELETE;
                    default -> Clause.DETACH;
                };
        Site.Kind kind =
                switch (clause) {
                    case COPYIN, CREATE, ATTACH -> Site.Kind.ENTER_DATA;
                    case UPDATE_DEVICE, UPDATE_SELF -> Site.Kind.UPDATE;
                    default -> Site.Kind.EXIT_DATA;
                };
        return routine.name().contains("FINALIZE")
                ? run.sites().ofRoutine(routine.symbol(), kind, clause, Clause.FINALIZE)
                : run.sites().ofRoutine(routine.symbol(), kind, clause);
    }

    private long memory(Routine routine, Controls controls, long a, long b, long c, int d, int e, int f) {
        DataEnvironment device = controls.current();
        if (routine == Routine.ACC_MEMCPY_D2D || routine == Routine.ACC_MEMCPY_D2D_ASYNC) {
            int async = routine.takesAsync ? controls.queue(f) : SYNCHRONOUS;
            Addresses.copyBetween(
                    controls.device(DeviceType.CURRENT, d),
                    a,
                    controls.device(DeviceType.CURRENT, e),
                    b,
                    c,
                    async,
                    traffic(routine));
            return 0;
        }
        synchronized (device) {
            ProgramMemory memory = device.programMemory();
            int async = routine.takesAsync ? controls.queue(d) : SYNCHRONOUS;
            switch (routine) {
                case ACC_MALLOC -> {
                    return memory.allocate(a);
                }
                case ACC_DEVICEPTR -> {
                    return Addresses.onDevice(device, a);
                }
                case ACC_HOSTPTR -> {
                    return Addresses.onHost(device, a);
                }
                case ACC_IS_PRESENT -> {
                    return Addresses.isPresent(device, a, b) ? 1 : 0;
                }
                case ACC_FREE -> memory.free(a);
                case ACC_MAP_DATA -> memory.map(a, b, c);
                case ACC_UNMAP_DATA -> memory.unmap(a);
                case ACC_MEMCPY_TO_DEVICE, ACC_MEMCPY_TO_DEVICE_ASYNC ->
                    memory.copy(ProgramMemory.Direction.TO_DEVICE, a, b, c, async, traffic(routine));
                case ACC_MEMCPY_FROM_DEVICE, ACC_MEMCPY_FROM_DEVICE_ASYNC ->
                    memory.copy(ProgramMemory.Direction.TO_HOST, a, b, c, async, traffic(routine));
                default -> memory.copy(ProgramMemory.Direction.WITHIN, a, b, c, async, traffic(routine));
            }
            return 0;
        }
    }

    private Traffic traffic(Routine routine) {
        return run.report().traffic(Position.UNKNOWN, routine.symbol());
    }

    /** {@code loopLine} is 0 unless the construct is a loop. */
    private void recordTeam(String file, int line, int loopLine, int size) {
        RegionRecord record = run.report().region(new Position(file, line, 0), "omp parallel");
        record.launched(DeviceKind.MULTICORE);
        if (loopLine > 0) {
            record.verdict(new LoopVerdict(
                    new Position(file, loopLine, 0), size > 1, "an OpenMP team of " + size + " shares it"));
        }
    }

    private long openMp(Routine routine, long argument) {
        return switch (routine) {
            case OMP_GET_NUM_THREADS, OMP_IS_INITIAL_DEVICE -> 1;
            case OMP_GET_MAX_THREADS -> thread().launches().openMpThreads();
            case OMP_GET_NUM_PROCS -> Runtime.getRuntime().availableProcessors();
            case OMP_GET_THREAD_LIMIT -> Integer.MAX_VALUE;
            case OMP_GET_WTIME -> {
                run.catchUp();
                yield Double.doubleToRawLongBits(System.nanoTime() / 1e9);
            }
            case OMP_GET_WTICK -> Double.doubleToRawLongBits(1e-9);
            case OMP_TEST_LOCK -> locks.tryLock(argument) ? 1 : 0;
            default -> {
                switch (routine) {
                    case OMP_SET_NUM_THREADS -> thread().launches().setOpenMpThreads((int) argument);
                    case OMP_SET_LOCK -> locks.lock(argument);
                    case OMP_INIT_LOCK, OMP_DESTROY_LOCK, OMP_UNSET_LOCK -> locks.unlock(argument);
                    default -> {} // nesting and dynamic teams are off, and the host is thread 0 at level 0
                }
                yield 0;
            }
        };
    }
}
