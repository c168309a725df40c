package org.accrun.compiler;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.accrun.compiler.analysis.Overlap;
import org.accrun.compiler.interpret.Formula;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.interpret.Interpreter;
import org.accrun.compiler.interpret.SimulatedMemory;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.ir.text.IrParser;
import org.accrun.compiler.lower.KernelBuilder;
import org.accrun.compiler.lower.Lowered;
import org.accrun.compiler.lower.Specialisation;
import org.accrun.compiler.lower.Workspace;
import org.accrun.compiler.plan.Fusion;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.plan.Planner;
import org.accrun.compiler.plan.PreparedRegion;
import org.accrun.compiler.plan.Step;
import org.accrun.compiler.schedule.Schedule;

/**
 * A region over the arrays {@code a}, {@code b} and {@code c} and the {@code long} scalar {@code s}, planned as one nest. It
 * runs on the interpreter, as it was written or as the kernels of a schedule.
 */
public final class PlannedRegion {
    private static final List<String> ARRAYS = List.of("a", "b", "c");

    private final Region region;
    private final PreparedRegion prepared;
    private final List<Stmt> before = new ArrayList<>();
    private final List<Stmt> after = new ArrayList<>();
    private final List<Step.Offload> offloads = new ArrayList<>();
    private final int elements;
    private final List<Step> steps;

    /** In {@code body}, {@code a{i}} stands for the {@code int} at index {@code i} of an array of so many elements. */
    public PlannedRegion(String construct, int elements, String body) {
        this.elements = elements;
        String text = body;
        Pattern element = Pattern.compile("([abc])\\{([^{}]*)}");
        while (element.matcher(text).find()) {
            text = element.matcher(text).replaceAll("i32[$1 + sext<i64>($2) *! 4 @1:1 \"$1\" 4]");
        }
        String captures = ARRAYS.stream()
                .map(name -> name + " = aggregate " + 4 * elements + " \"int[]\", ")
                .collect(Collectors.joining());
        Program program = IrParser.parseProgram(
                "region " + construct + "(" + captures + "s = scalar 8 \"long\") @\"t.c\":1:1 {\n" + text + "\n}");
        region = program.regions().getFirst();
        prepared = new PreparedRegion(program, region);
        steps = Planner.plan(prepared, prepared.results(_ -> true), Set.of(), false, List.of())
                .steps();
        take(steps);
    }

    private void take(List<Step> steps) {
        for (Step step : steps) {
            List<Stmt> host = offloads.isEmpty() ? before : after;
            switch (step) {
                case Step.Simple simple -> host.add(simple.stmt());
                case Step.Compound compound -> host.add(compound.stmt());
                case Step.Offload offload -> {
                    host.addAll(offload.prologue());
                    offloads.add(offload);
                    take(offload.epilogue());
                }
            }
        }
    }

    /** Makes the one nest the longest fusion of the region's, and returns whether there is one whose bounds agree. */
    public boolean fuse() {
        int first = steps.indexOf(offloads.getFirst());
        List<Fusion> fusions = Fusion.of(steps.subList(first, steps.size()));
        if (fusions.isEmpty()) {
            return false;
        }
        Fusion fusion = fusions.getFirst();
        before.clear();
        after.clear();
        offloads.clear();
        take(steps.subList(0, first));
        take(List.of(new Step.Offload(
                fusion.prologue(),
                fusion.nest(),
                fusion.epilogue(),
                steps::getFirst,
                steps::getFirst,
                null,
                steps::getFirst)));
        take(steps.subList(first + fusion.steps(), steps.size()));
        Var agree = nest().names().define("", fusion.boundsAgree(), before);
        State state = new State();
        state.run(before);
        return state.get(agree) != 0;
    }

    public List<Step.Offload> offloads() {
        return offloads;
    }

    public Nest nest() {
        return offloads.getFirst().nest();
    }

    public Var array(String name) {
        return prepared.addresses().get(ARRAYS.indexOf(name));
    }

    public Parallelism parallelism(Overlap... overlaps) {
        State state = new State();
        state.run(before);
        long[] steering = nest().steering().stream().mapToLong(state::get).toArray();
        return new Parallelism(nest(), nest().footprint(steering), List.of(overlaps));
    }

    /** The arrays and the scalar after the region has run in order. */
    public List<String> expected() {
        State state = new State();
        new Interpreter(state.memory).run(region, state.addresses);
        return state.contents();
    }

    public Lowered lower(Schedule schedule, Target target) {
        List<Kernel.Parameter> pointers = nest().pointers().stream()
                .map(root -> new Kernel.Parameter(root, 16, !nest().writes(root), true))
                .toList();
        return KernelBuilder.build(nest(), new Specialisation(schedule, Map.of(), pointers, List.of(), false), target);
    }

    /** The same after its kernels have run with so many groups. */
    public List<String> actual(Schedule schedule, Target target, int groups) {
        Lowered lowered = lower(schedule, target);
        State state = new State();
        state.run(before);
        long threads = (long) groups * schedule.groupSize();
        state.values.put(lowered.threads(), threads);
        for (Workspace workspace : lowered.workspaces()) {
            state.values.put(workspace.stride(), 4L * elements);
            state.values.put(workspace.base(), state.memory.allocate(threads / workspace.sharers() * 4 * elements));
        }
        int recordBytes = lowered.results().recordBytes();
        state.values.put(lowered.results().buffer(), state.memory.allocate((long) groups * recordBytes));
        state.values.put(lowered.results().condensed(), state.memory.allocate(recordBytes));
        state.launch(lowered.main(), groups);
        if (lowered.merge() != null) {
            state.launch(lowered.merge(), 1);
        }
        if (recordBytes > 0) {
            state.values.put(lowered.records(), (long) groups);
            if (groups > 2) {
                state.launch(lowered.condense().get(), 1);
                state.values.put(lowered.records(), 1L);
                state.values.put(
                        lowered.results().buffer(), state.get(lowered.results().condensed()));
            }
            state.run(lowered.collect());
        }
        state.run(after);
        prepared.parts()
                .forEach(
                        part -> state.memory.store(state.addresses[3], 8, state.get(part.variable()), Access.INTERNAL));
        return state.contents();
    }

    /** The nest's steering values when {@code s} has this value. */
    public long[] steering(long scalar) {
        Frame frame = new Frame();
        prepared.parts().forEach(part -> frame.set(part.variable(), scalar));
        Formula.of(before).evaluate(frame, (_, _) -> 0);
        return nest().steering().stream().mapToLong(frame::get).toArray();
    }

    private final class State {
        final SimulatedMemory memory = new SimulatedMemory();
        final long[] addresses = new long[4];
        final Map<Var, Long> values = new HashMap<>();

        State() {
            Random random = new Random(7);
            for (int i = 0; i < ARRAYS.size(); i++) {
                addresses[i] = memory.allocate(4L * elements);
                for (long k = 0; k < elements; k++) {
                    memory.store(addresses[i] + 4 * k, 4, random.nextInt(64), Access.INTERNAL);
                }
                values.put(prepared.addresses().get(i), addresses[i]);
            }
            addresses[3] = memory.allocate(8);
            memory.store(addresses[3], 8, 5, Access.INTERNAL);
            prepared.parts().forEach(part -> values.put(part.variable(), 5L));
        }

        long get(Var variable) {
            return values.getOrDefault(variable, 0L);
        }

        void run(List<Stmt> body) {
            List<Var> known = List.copyOf(values.keySet());
            long[] arguments = known.stream().mapToLong(this::get).toArray();
            for (Var variable : Trees.assigned(body)) {
                List<Stmt> asking = Stmts.concat(body, List.of(new Stmt.Return(variable)));
                values.put(variable, new Interpreter(memory).run(asking, known, arguments));
            }
        }

        void launch(Lowered.Part part, int groups) {
            Interpreter.launch(
                    memory,
                    part.kernel(),
                    groups,
                    part.arguments().stream().mapToLong(this::get).toArray());
        }

        List<String> contents() {
            return Arrays.stream(addresses)
                    .mapToObj(address -> HexFormat.of().formatHex(memory.contents(address)))
                    .toList();
        }
    }
}
