package org.accrun.compiler.lower;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.ir.verify.Verifier;
import org.accrun.compiler.pass.DeviceType;
import org.accrun.compiler.pass.LinkRegion;
import org.accrun.compiler.pass.Pipeline;
import org.accrun.compiler.pass.WidenAccesses;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.schedule.Band;
import org.accrun.compiler.schedule.Relay;
import org.accrun.compiler.schedule.Schedule;

/** Builds the kernels of a nest for one specialisation. */
public final class KernelBuilder {
    private static final int AUXILIARY_GROUP = 512;

    private final Nest nest;
    private final Specialisation specialisation;
    private final Target target;
    private final Names names;
    private final PointPasses passes;
    private final Set<Var> provided = new LinkedHashSet<>();

    /** Whether the device's compiler may be told that pointers are unaliased. */
    private boolean mayPromise;

    private KernelBuilder(Nest nest, Specialisation specialisation, Target target) {
        this.nest = nest;
        this.specialisation = specialisation;
        this.target = target;
        this.names = nest.names();
        this.passes = new PointPasses(nest, specialisation, target);
    }

    public static Lowered build(Nest nest, Specialisation specialisation, Target target) {
        return new KernelBuilder(nest, specialisation, target).build();
    }

    private Lowered build() {
        Schedule schedule = specialisation.schedule();
        Group group = new Group(schedule.groupSize(), target, names);
        Results results = new Results(nest, schedule instanceof Schedule.Serial, names);
        Messages messages = new Messages(names);
        List<Workspace> workspaces = new ArrayList<>();
        List<Stmt> body = Stmts.concat(results.begin(), points(results, messages, group, workspaces));
        List<Function> functions = functions(messages);
        body.addAll(results.finish(group));
        body = withConstants(
                LinkRegion.withArguments(body, messages.isEmpty() ? List.of() : List.of(messages.buffer())));
        if (ordersAccesses()) {
            body = WidenAccesses.run(body, passes.locations(body), names);
        }
        PlaceLocals locals = PlaceLocals.run(body, target, group, names);
        workspaces.addAll(locals.workspaces());
        Var records = names.variable("records", Type.I32);
        Var threads = names.variable("threads", Type.I64);
        provided.addAll(nest.inputs());
        provided.addAll(List.of(results.buffer(), results.condensed(), messages.buffer(), records, threads));
        workspaces.forEach(workspace -> provided.addAll(workspace.parameters()));
        Lowered.Part main = finish("", locals.body(), group, locals.arrays(), functions);

        return new Lowered(
                main,
                () -> auxiliary("_results", own -> results.condense(records, own)),
                MergeCopies.isNeeded(workspaces)
                        ? auxiliary("_merge", own -> MergeCopies.run(workspaces, threads, own, names))
                        : null,
                records,
                threads,
                results,
                results.collect(records),
                messages,
                workspaces);
    }

    /** What runs a thread's points of the band. It adds the workspaces that they need. */
    private List<Stmt> points(Results results, Messages messages, Group group, List<Workspace> workspaces) {
        Schedule schedule = specialisation.schedule();
        List<Stmt> point = Trees.rewrite(
                Band.point(nest, schedule.band()),
                stmt -> List.of(Trees.mapSource(stmt, source -> new LoopSource(source.position(), null))));
        point = results.track(point, Band.loops(nest, inSourceOrder(schedule.band())));
        if (schedule instanceof Schedule.Lanes lanes) {
            point = CollapseLanes.run(point, lanes.laneLoops(), names);
        }
        if (!(schedule instanceof Schedule.Serial || schedule instanceof Schedule.Staged)) {
            point = passes.unroll(point, results.partials());
        }
        if (schedule instanceof Schedule.Lanes || !results.partials().isEmpty()) {
            group.reserveExchanges(schedule instanceof Schedule.Lanes lanes ? lanes.lanes() : group.size());
        }
        ArrayReductions arrays = new ArrayReductions(
                nest, specialisation, point, PointPasses.results(point, results.partials()), passes::folded, group);
        List<Partial> partials = Stream.concat(results.partials().stream(), arrays.partials().stream())
                .toList();
        point = arrays.point();
        if (schedule instanceof Schedule.Lanes lanes && arrays.bins().isEmpty()) {
            SharedLocals shared = SharedLocals.run(point, lanes, group, names);
            point = shared.point();
            workspaces.addAll(shared.workspaces());
        }
        ThreadCopies copies = new ThreadCopies(nest, point, arrays.left(), specialisation.privateRoots(), group, names);
        workspaces.addAll(arrays.workspaces());
        workspaces.addAll(copies.workspaces());
        // A thread's copy is reached through a pointer that is chosen too.
        boolean copied = !copies.workspaces().isEmpty();
        mayPromise = !copied && !MergeableAccesses.existIn(nest);
        Point plain =
                new Point(messages.lower(copies.point()), partials, arrays.inStep() && !copied, arrays.turns(), null);
        Point ready = ordersAccesses() && !copied ? passes.orderAccesses(plain, mayPromise) : plain;
        List<Schedule.Bins> bins =
                Stream.concat(schedule.bins().stream(), arrays.bins().stream()).toList();

        return Stmts.concat(
                copies.begin(),
                arrays.around(GroupBins.around(
                        ready.body(), bins, binned -> mapped(ready.with(binned), group), group, names)));
    }

    private List<Var> inSourceOrder(List<Var> band) {
        return nest.loops().stream()
                .map(member -> Trees.target(member.loop()))
                .filter(index -> index != null && band.contains(index))
                .toList();
    }

    private boolean ordersAccesses() {
        return specialisation.schedule() instanceof Schedule.Boxes
                || specialisation.schedule() instanceof Schedule.Lanes;
    }

    private List<Stmt> mapped(Point point, Group group) {
        return switch (specialisation.schedule()) {
            case Schedule.Serial _ -> point.body();
            case Schedule.Boxes tiles -> MapToBoxes.run(nest, point, tiles, group, names);
            case Schedule.Staged staged -> MapToStaged.run(nest, staged, point.partials(), group, names);
            case Schedule.Relayed relayed -> MapToRelay.run(nest, relayed, relay(point), group, names);
            case Schedule.Lanes lanes ->
                MapToLanes.run(
                        nest, point.body(), lanes, point.partials(), passes.locations(point.body()), group, names);
            case Schedule.Cores cores -> MapToCores.run(nest, point.body(), cores, names);
        };
    }

    private Relay relay(Point point) {
        return Relay.of(
                point.body(), specialisation.schedule().band(), point.results(), passes::locations, target, names);
    }

    private List<Function> functions(Messages messages) {
        List<Function> lowered = new ArrayList<>();
        for (Function function : nest.functions()) {
            if (!target.recursion()) {
                throw Failure.program(
                        function.position(),
                        "`" + function.sourceName()
                                + "` is recursive, and this device cannot run recursion; write it as a loop, or use --device=cuda or --device=multicore");
            }
            if (Trees.any(function.body(), Stmt.Allocate.class::isInstance)) {
                throw Failure.program(
                        function.position(),
                        "`" + function.sourceName()
                                + "` is recursive and has a local array or a local whose address is taken, which no device supports; write it as a loop, or use --device=host");
            }
            List<Stmt> body = Trees.rewrite(
                    DeviceType.answer(function.body(), Exprs.i32(target.deviceType())),
                    stmt -> List.of(Trees.mapSource(stmt, _ -> LoopSource.INTERNAL)));
            lowered.add(LowerExtended.run(messages.lower(function.withBody(body)), names));
        }
        return lowered.stream()
                .map(function ->
                        messages.isEmpty() ? function : LinkRegion.withParameters(function, List.of(messages.buffer())))
                .toList();
    }

    private List<Stmt> withConstants(List<Stmt> body) {
        List<Stmt> out = new ArrayList<>();
        nest.inputs().stream()
                .filter(specialisation.constants()::containsKey)
                .forEach(input -> out.add(Stmts.assign(
                        input,
                        Exprs.constant(
                                input.type(),
                                Objects.requireNonNull(
                                        specialisation.constants().get(input))))));
        return Pipeline.simplify(Stmts.concat(out, body), Set.of(), names);
    }

    private Lowered.Part auxiliary(String suffix, java.util.function.Function<Group, List<Stmt>> body) {
        Group group = new Group(Math.min(AUXILIARY_GROUP, Integer.highestOneBit(target.maxGroupSize())), target, names);
        return finish(suffix, withConstants(body.apply(group)), group, List.of(), List.of());
    }

    private Lowered.Part finish(
            String suffix, List<Stmt> generic, Group group, List<Kernel.Array> locals, List<Function> functions) {
        Set<Var> live = Liveness.inputs(generic, Set.of());
        Set<Var> assigned = Trees.assigned(generic);
        List<Var> arguments = provided.stream().filter(live::contains).toList();
        List<Kernel.Parameter> parameters = new ArrayList<>();
        List<Stmt> body = new ArrayList<>();
        for (Var argument : arguments) {
            Var variable = assigned.contains(argument) ? names.like(argument) : argument;
            Kernel.Parameter traits = specialisation.pointers().stream()
                    .filter(p -> p.variable().equals(argument))
                    .findFirst()
                    .orElse(new Kernel.Parameter(argument));
            parameters.add(new Kernel.Parameter(
                    LowerExtended.narrowed(variable),
                    traits.alignment(),
                    traits.readOnly(),
                    traits.unaliased() && mayPromise));
            body.add(Stmts.assign(argument, variable));
        }
        body.addAll(generic);
        body = Pipeline.simplify(LowerExtended.run(body, names), Set.of(), names);
        Position position = nest.position();
        String name = baseName(position.file()) + "_" + position.line() + suffix;
        Kernel kernel = new Kernel(
                name,
                position,
                parameters,
                Stream.concat(group.arrays().stream(), locals.stream()).toList(),
                group.size(),
                body,
                functions);
        Verifier.verify(kernel);
        return new Lowered.Part(kernel, arguments);
    }

    private static String baseName(String file) {
        StringBuilder name = new StringBuilder();
        file.substring(file.lastIndexOf('/') + 1)
                .chars()
                .limit(40)
                .forEach(c -> name.append(c < 128 && Character.isLetterOrDigit(c) ? (char) c : '_'));
        return (name.isEmpty() || Character.isDigit(name.charAt(0)) ? "_" : "") + name;
    }
}
