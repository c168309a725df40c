package org.accrun.runtime.region;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ObjDoubleConsumer;
import org.accrun.compiler.LoopVerdict;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.runtime.data.ActivityQueue;
import org.accrun.runtime.data.DataActions;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Event;
import org.accrun.runtime.data.Listener;
import org.accrun.runtime.data.Mailbox;
import org.accrun.runtime.data.MemoryPool;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.device.PendingKernel;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.launch.Launch;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.launch.Tuning;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.report.SampledTime;
import org.accrun.runtime.report.Tally;
import org.accrun.runtime.selection.DeviceType;
import org.accrun.runtime.stream.HoldingQueue;
import org.jspecify.annotations.Nullable;

/** The {@link Launch} of one thread, reused from region to region. It has a device only between {@link #start} and {@link #release}. */
public final class RegionLaunch implements Launch {
    private final HostProgram program;
    private final Tuning tuning;
    private final RegionVariables variables;
    private final PointerResolver resolver = new PointerResolver();
    private final HostAccesses accesses;
    private final RegionClauses clauses;
    private final List<MemoryPool.Block> scratch = new ArrayList<>();
    private @Nullable RegionContext context;
    private @Nullable HoldingQueue queue;
    private int defaultGangs;

    private boolean backwards = true;

    public RegionLaunch(HostProgram program, List<Directive> constructs, Tuning tuning) {
        this.tuning = tuning;
        this.program = program;
        this.variables = new RegionVariables(program, constructs);
        this.clauses = new RegionClauses(program);
        this.accesses = new HostAccesses(program, variables, resolver);
    }

    public RegionVariables variables() {
        return variables;
    }

    /** Takes the variables of the innermost construct's region, which is enough to estimate its work. */
    public void bind(RegionFacts facts, long captures, int gangsWithoutClause) {
        variables.bind(facts, captures);

        defaultGangs = gangsWithoutClause;
        accesses.reset();
    }

    /** Carries out the construct's data clauses with {@code actions}, unless that would change nothing. */
    public void start(RegionState region, DataActions actions, DeviceMemory memory, ActivityQueue activity) {
        RegionContext begun = new RegionContext(program, region, variables, clauses, memory, activity);
        context = begun;
        queue = activity.hold();
        variables.aliases().begin();
        clauses.begin(actions, variables.passedByValue(), begun);
        resolver.privates().storage().bind(variables, false);
        memory.transfers().regionBegins();
    }

    public RegionClauses clauses() {
        return clauses;
    }

    /** Ends the region's implicit data, after it has run. */
    public void copyBack() {
        resolver.copyBack(context());
    }

    /** Gives back what the launch took, whether it ran to its end or not. */
    public void release() {
        RegionContext ending = context();
        context = null;
        queue = null;
        ending.queue().release();
        for (int i = 0; i < scratch.size(); i++) {
            ending.memory().pool().give(scratch.get(i), ending.queue());
        }
        scratch.clear();
        resolver.free(ending);
    }

    @Override
    public Device device() {
        return context().memory().device();
    }

    @Override
    public DeviceQueue queue() {
        return Objects.requireNonNull(queue);
    }

    @Override
    public boolean widens() {
        return !(memory().observer() instanceof Listener observer && observer.runsRegions());
    }

    @Override
    public void planned() {
        context().region().record().planned();
    }

    @Override
    public void specialised() {
        context().region().record().specialised();
    }

    @Override
    public Tuning tuning() {
        return tuning;
    }

    @Override
    public @Nullable HoldingQueue holdingQueue() {
        DeviceMemory memory = memory();
        return memory.isShared()
                        || memory.isEager()
                        || memory.observer() != null
                        || tuning.mode() == Tuning.Mode.OFF
                        || !privateSections().isEmpty()
                ? null
                : queue;
    }

    @Override
    public boolean turn(boolean reversible) {
        backwards = reversible && !backwards;
        return backwards;
    }

    @Override
    public int gangs(int dimension) {
        Directive construct = variables.construct();
        Row row = construct.site().row(Clause.NUM_GANGS);
        if (row == null || dimension > row.count()) {
            return dimension == 1 ? defaultGangs : 0;
        }
        return Math.clamp(construct.value(row, dimension - 1), 1, Integer.MAX_VALUE);
    }

    @Override
    public long address(int variable) {
        return variables.address(variable)
                + (context == null ? 0 : resolver.privates().storage().move(variable));
    }

    @Override
    public long symbolAddress(int symbol) {
        return program.symbol(symbol);
    }

    @Override
    public boolean isShared(int variable) {
        return variables.isShared(variable);
    }

    @Override
    public long readVariable(int variable, long offset, Type type) {
        return accesses.readVariable(address(variable) + offset, variables.isShared(variable), type, context)
                + (context == null ? 0 : resolver.privates().storage().pointeeMove(variable));
    }

    @Override
    public void writeVariable(int variable, long offset, Type type, long bits) {
        if (variables.isShared(variable)) {
            accesses.writeVariable(variables.address(variable) + offset, type, bits, context());
        }
    }

    @Override
    public List<PrivateSection> privateSections() {
        return context == null ? List.of() : resolver.privates().sections();
    }

    @Override
    public boolean hasPrivateStorage(int variable) {
        return context != null && resolver.privates().storage().isNamed(variable);
    }

    @Override
    public long local(String name, long bytes) {
        boolean forEachGang = variables.construct().site().kind() != Site.Kind.KERNELS;
        return resolver.privates()
                .storage()
                .addLocal(name, bytes, forEachGang, variables)
                .section()
                .start();
    }

    @Override
    public Set<Integer> aliased() {
        return context == null ? Set.of() : variables.aliases().found();
    }

    @Override
    public long linkage() { // A tool that runs the region again on its own memory needs the tables as they are.
        return memory().observer() instanceof Listener observer && observer.runsRegions()
                ? -1
                : resolver.linkage(context());
    }

    @Override
    public void starting() {
        context().queue().countLaunch();
        resolver.starting(context());
        if (context().isShared() && program.pace().isTimed()) {
            context().queue().charge(program.pace().waiting().kernels());
        }
    }

    @Override
    public void started() {
        if (context().isShared() && program.pace().isTimed()) {
            context().queue().charge(context().region().record().hostTime());
        }
    }

    @Override
    public long read(long address, Type type) {
        return accesses.read(address, type, context);
    }

    @Override
    public boolean isScattered(List<PointerUse> uses, int which) {
        RegionContext current = context();
        if (current.isShared() || Reach.isEmpty(uses.get(which)) || resolver.isKnown(uses, which, current)) {
            return false;
        }
        clauses.require(current);
        return ScatteredObjects.isScattered(uses.get(which), current);
    }

    @Override
    public void resolve(List<PointerUse> uses) {
        resolver.resolve(uses, context());
        accesses.kernelStarts(context());
    }

    @Override
    public @Nullable Extent storageAt(long deviceAddress) {
        return resolver.storageAt(deviceAddress, context());
    }

    @Override
    public List<String> deviceNames() {
        return context == null ? List.of() : DeviceType.namesOf(device().info());
    }

    @Override
    public long scratch(long bytes) {
        scratch.add(context().memory().scratch(bytes, context().queue()));
        return scratch.getLast().address();
    }

    @Override
    public Mailbox mailbox(long recordBytes, long resultBytes) {
        return context().memory().mailbox(recordBytes, resultBytes, context().queue());
    }

    @Override
    public void receive(Mailbox mailbox, long bytes) {
        context().queue().receive(mailbox, bytes);
    }

    @Override
    public DeviceQueue.@Nullable Event beginKernels(SampledTime time, double scale) {
        return program.pace().isTimed()
                        && time.isDue(context().region().record().time(), scale)
                ? queue().mark()
                : null;
    }

    @Override
    public void endKernels(DeviceQueue.Event begin, SampledTime time) {
        Tally tally = context().region().record().time();
        context().queue().stopwatch().lap(begin, queue(), nanoseconds -> time.measured(tally, nanoseconds));
    }

    @Override
    public void finish() {
        context().queue().finish();
    }

    @Override
    public void fetch(MemorySegment into, long deviceAddress, long bytes) {
        queue().copyToHost(into.address(), deviceAddress, bytes);
        context().queue().finish();
    }

    @Override
    public void verdict(LoopVerdict verdict) {
        context().region().record().verdict(verdict);
    }

    @Override
    public CompiledKernel compile(Kernel kernel) {
        return Compilations.begin(kernel, context());
    }

    @Override
    public CompiledKernel compileHot(Kernel kernel) {
        return Compilations.hot(kernel, context());
    }

    @Override
    public ObjDoubleConsumer<String> compilations() {
        return context().region().record()::compiled;
    }

    @Override
    public void await(PendingKernel kernel) {
        context().queue().await(kernel);
    }

    @Override
    public void scheduled(Parallelism parallelism, Schedule schedule, double scale) {
        if (memory().observer() instanceof Listener observer) {
            observer.on(new Event.Scheduled(memory(), parallelism, schedule, scale));
        }
    }

    @Override
    public void tell(Diagnostic diagnostic) {
        program.messages().tell(diagnostic);
    }

    @Override
    public void print(String format, List<Type> types, long[] arguments) {
        KernelPrintf.print(format, types, arguments, this);
    }

    public DeviceMemory memory() {
        return context().memory();
    }

    public ActivityQueue activityQueue() {
        return context().queue();
    }

    private RegionContext context() {
        return Objects.requireNonNull(context);
    }
}
