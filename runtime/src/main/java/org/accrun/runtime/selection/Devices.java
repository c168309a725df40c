package org.accrun.runtime.selection;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.data.Declarations;
import org.accrun.runtime.data.Listener;
import org.accrun.runtime.data.Pace;
import org.accrun.runtime.data.ZeroedData;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.memory.Allocations;
import org.accrun.runtime.report.Messages;
import org.jspecify.annotations.Nullable;

/** The devices of one run. Any thread may call it. */
public final class Devices {
    private static final Pattern CUDA_LIBRARY =
            Pattern.compile("(^|/)lib(cu(da|dart|blas|fft|rand|sparse|solver|tensor|dnn)|nccl)[^/]*$");

    private final RuntimeOptions options;
    private final Backends backends;
    private final Messages messages;
    private final Pace pace = new Pace();
    private volatile List<DataEnvironment> inUse = List.of();
    private final Declarations declarations = new Declarations();
    private final Allocations allocations = new Allocations();
    private final ZeroedData zeroedData = new ZeroedData();
    private final Map<String, DataEnvironment> environments = new LinkedHashMap<>();
    private volatile @Nullable DeviceRequest request;
    private volatile @Nullable DataEnvironment initial;
    private volatile @Nullable DataEnvironment openMp;

    private @Nullable Listener observer;
    private int coresOfRank;
    private volatile boolean hasLibraries;
    private volatile boolean hasCudaLibraries;

    public Devices(RuntimeOptions options, Backends backends, Messages messages) {
        this.options = options;
        this.backends = backends;
        this.messages = messages;
    }

    /** Called before any device is named. */
    public void observe(Listener next) {
        observer = next;
    }

    public Allocations allocations() {
        return allocations;
    }

    public ZeroedData zeroedData() {
        return zeroedData;
    }

    public Declarations declarations() {
        return declarations;
    }

    /** Whether the user left the choice to accrun. */
    public boolean isAutomatic() {
        return request().type() == DeviceType.DEFAULT;
    }

    /** The device that each thread starts with. */
    public DataEnvironment initial() {
        DataEnvironment environment = initial;
        if (environment == null) {
            DeviceInfo chosen = pace.opening(this::choose);
            boolean cores = chosen.kind() == DeviceKind.HOST && separatesMemory();
            environment =
                    environment(cores ? backends.devices(DeviceKind.MULTICORE).getFirst() : chosen);
            initial = environment;
        }
        return environment;
    }

    /** {@link #initial}, if something has needed it. Until then no driver has been loaded. */
    public @Nullable DataEnvironment initialIfChosen() {
        return initial;
    }

    /** The device that stands for the run. Under {@code auto} none is chosen only to be named, since that loads its driver. */
    public DeviceInfo reported() {
        if (initial != null || !isAutomatic()) {
            return initial().info();
        }
        DataEnvironment team = openMp;
        return team == null ? backends.devices(DeviceKind.HOST).getFirst() : team.info();
    }

    /**
     * Loads the driver, and opens the device that the program would start with, which this does not choose yet. Returns null if
     * that is neither a GPU nor {@code multicore}, or if the program may well choose another of its kind.
     */
    public @Nullable Device anticipate() {
        pace.anticipate();
        DeviceInfo likely = isAutomatic() && initial == null && request().number() < 0 && rank().local() == 0
                ? backends.best()
                : initial().info();
        boolean alone = request().number() >= 0
                || backends.devices(likely.kind()).stream()
                                .filter(DeviceInfo::gpu)
                                .count()
                        == 1;
        return (alone && likely.gpu()) || likely.kind() == DeviceKind.MULTICORE
                ? environment(likely).connect().device()
                : null;
    }

    /**
     * Notes the native libraries that the program may hand device addresses to. NVIDIA's need {@code cuda}, and may be
     * called before any directive, so the device is made theirs at once.
     */
    public void shareWith(List<String> libraries) {
        hasLibraries = !libraries.isEmpty();
        hasCudaLibraries = libraries.stream().anyMatch(CUDA_LIBRARY.asPredicate());
        if (hasCudaLibraries) {
            showLibraries(initial());
        }
    }

    public boolean hasLibraries() {
        return hasLibraries;
    }

    /** Has the program's libraries use this device on the calling thread. */
    void showLibraries(DataEnvironment device) {
        if (hasLibraries && device.info().kind() == DeviceKind.CUDA) {
            synchronized (device) {
                device.connect().device().makeCurrent();
            }
        }
    }

    public DataEnvironment forOpenMp() {
        DataEnvironment environment = openMp;
        if (environment == null) {
            DeviceKind kind = request().type() == DeviceType.HOST ? DeviceKind.HOST : DeviceKind.MULTICORE;
            environment = environment(pick(DeviceType.of(kind), backends.devices(kind), 0), false);
            openMp = environment;
        }
        return environment;
    }

    /** The size of an OpenMP team. {@code OMP_NUM_THREADS} may list one for each level of nesting. */
    public int openMpThreads() {
        String first = options.environment().getOrDefault("OMP_NUM_THREADS", "").split(",", -1)[0];
        int threads = first.isBlank() ? cores() : DeviceRequest.count("OMP_NUM_THREADS", first);
        return threads > 0 ? threads : Runtime.getRuntime().availableProcessors();
    }

    /** The devices that the program numbers under a type. They are all of one kind: the initial device's, if it is of that type. */
    public List<DeviceInfo> ofType(DeviceType type) {
        DeviceInfo first = initial().info();
        return type.describes(first) ? described(type, first.kind()) : anyOfType(type);
    }

    public DeviceInfo pick(DeviceType type, List<DeviceInfo> devices, int number) {
        if (devices.isEmpty()) {
            throw Failure.machine(absence(type));
        }
        if (number >= devices.size()) {
            throw Failure.machine("there is no " + devices.getFirst().kind().word() + " device " + number
                    + ": this machine has " + devices.size() + ", numbered from 0; `accrun devices` lists them");
        }
        return devices.get(number);
    }

    /** Says that there is no device of a type, and what would bring one. */
    public String absence(DeviceType type) {
        DeviceKind kind =
                switch (type) {
                    case NVIDIA -> DeviceKind.CUDA;
                    case TORNADO -> DeviceKind.TORNADO;
                    case OPENCL, RADEON -> DeviceKind.OPENCL;
                    default -> DeviceKind.MULTICORE;
                };
        String missing = type == DeviceType.NONE ? "" : backends.survey(kind).missing();
        return "there is no " + (type == DeviceType.NVIDIA ? "cuda (nvidia)" : type.word()) + " device: "
                + (missing.isEmpty() ? "`accrun devices` lists what is here" : missing);
    }

    public DataEnvironment environment(DeviceInfo device) {
        return environment(device, device.kind() == DeviceKind.MULTICORE && separatesMemory());
    }

    private boolean separatesMemory() {
        return observer != null && observer.separatesMemory();
    }

    private synchronized DataEnvironment environment(DeviceInfo device, boolean separate) {
        String key = device.kind() + ":" + device.index() + ":" + separate;
        DataEnvironment environment = environments.get(key);
        if (environment == null) {
            environment = new DataEnvironment(
                    separate ? SeparateMemory.describe(device) : device,
                    DeviceType.namesOf(device),
                    () -> separate ? new SeparateMemory(open(device)) : open(device),
                    declarations,
                    allocations,
                    options.eagerCopies(),
                    pace,
                    observer);
            environments.put(key, environment);
            inUse = List.copyOf(environments.values());
        }
        return environment;
    }

    /** Those that the run has named so far. */
    public List<DataEnvironment> inUse() {
        return inUse;
    }

    public Pace pace() {
        return pace;
    }

    private int cores() {
        int limit = options.limits().cores();
        int asked = limit > 0 ? limit : DeviceRequest.count(options.environment(), "ACC_NUM_CORES", 0);
        return asked > 0 || !rank().hasPeers() ? asked : coresOfRank();
    }

    private synchronized int coresOfRank() {
        if (coresOfRank == 0) {
            int all = Rank.launchersCores();
            int own = Rank.boundCores(ProcessHandle.current());
            coresOfRank = rank().cores(Runtime.getRuntime().availableProcessors(), own, all);
            if (rank().number() == 0 && own <= 2 && all / rank().localRanks() > 2) {
                messages.tell(Diagnostic.note(
                        Position.UNKNOWN,
                        "each rank is bound to one core, and this machine has " + all
                                + "; `mpirun --bind-to none` shares them all among the ranks"));
            }
        }
        return coresOfRank;
    }

    public Rank rank() {
        return Rank.of(options.environment());
    }

    /** The ranks on a machine take its GPUs in turn, unless the user names one. */
    private int numberFor(DeviceRequest asked, List<DeviceInfo> devices) {
        int gpus = (int) devices.stream().filter(DeviceInfo::gpu).count();
        return asked.number() >= 0 ? asked.number() : rank().local() % Math.max(1, gpus > 0 ? gpus : devices.size());
    }

    private Device open(DeviceInfo device) {
        Device opened = backends.open(
                device,
                new DeviceOptions(
                        options.cacheDirectory(),
                        device.kind() == DeviceKind.MULTICORE ? cores() : 0,
                        options.fastMath()));
        long limit = options.limits().deviceBytes();
        return limit > 0 ? new LimitedDevice(opened, limit) : opened;
    }

    private DeviceRequest request() {
        DeviceRequest parsed = request;
        if (parsed == null) {
            parsed = DeviceRequest.of(options.device(), options.environment());
            request = parsed;
        }
        return parsed;
    }

    private DeviceInfo choose() {
        DeviceRequest asked = request();
        if (asked.type() != DeviceType.DEFAULT) {
            List<DeviceInfo> devices = asked.kind() == null ? anyOfType(asked.type()) : backends.devices(asked.kind());
            return pick(asked.type(), devices, numberFor(asked, devices));
        }
        DeviceInfo best = hasCudaLibraries && !backends.devices(DeviceKind.CUDA).isEmpty()
                ? backends.devices(DeviceKind.CUDA).getFirst()
                : backends.best();
        if (best.kind() == DeviceKind.OPENCL && DeviceType.NVIDIA.describes(best)) {
            messages.tell(Diagnostic.note(
                    Position.UNKNOWN,
                    "using " + best.name() + " through OpenCL, because " + absence(DeviceType.NVIDIA)));
        }
        Optional<String> idle = best.gpu() ? Optional.empty() : backends.idleGpu();
        if (idle.isPresent()) {
            messages.tell(Diagnostic.warning(
                    Position.UNKNOWN, "regions run on the CPU, since the GPU cannot be used: " + idle.get()));
        } else if (!best.gpu()
                && options.environment().getOrDefault("ACCRUN_BUILT_FOR", "").equals("gpu")) {
            messages.tell(Diagnostic.note(
                    Position.UNKNOWN,
                    "the program was built for a GPU, and runs on "
                            + best.kind().word() + " because there is none; `accrun devices` says what is missing"));
        }
        List<DeviceInfo> devices = backends.devices(best.kind());
        return asked.number() < 0 && rank().local() == 0
                ? best
                : pick(DeviceType.of(best.kind()), devices, numberFor(asked, devices));
    }

    private List<DeviceInfo> anyOfType(DeviceType type) {
        if (type == DeviceType.NOT_HOST) {
            return described(type, backends.best().kind());
        }
        for (DeviceKind kind : DeviceKind.values()) {
            if (type == DeviceType.of(kind) && !backends.devices(kind).isEmpty()) {
                return backends.devices(kind);
            }
        }
        if (type != DeviceType.NVIDIA && type != DeviceType.RADEON) {
            return List.of();
        }
        List<DeviceInfo> devices = described(type, DeviceKind.TORNADO);
        return devices.isEmpty() ? described(type, DeviceKind.OPENCL) : devices;
    }

    private List<DeviceInfo> described(DeviceType type, DeviceKind kind) {
        List<DeviceInfo> devices = new ArrayList<>();
        for (DeviceInfo device : backends.devices(kind)) {
            if (type.describes(device)) {
                devices.add(device);
            }
        }
        return devices;
    }
}
