package org.accrun.frontend.checks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.accrun.frontend.llvm.BasicBlock;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmCode;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Value;

/** Writes one function with its checks. Each lies in a block of its own, which runs only while some memory is marked. */
final class CheckedFunction {
    /** A word that is loaded from {@link HostChecks#SWITCHES}: the table of marks, and whether there is one. */
    private record Switch(String table, String on) {}

    private final Body body;
    private final Effects effects;
    private final Placement placement;
    private final Host host;
    private final CheckCode code;
    private final Map<Placement.Point, List<Effect>> others = new HashMap<>();
    private final Map<Placement.Point, Map<Boolean, Switch>> switches = new HashMap<>();

    /** For an edge from one block to another, the block that it now comes from. */
    private final Map<List<String>, String> sources = new HashMap<>();

    private final Map<Placement.Point, List<Consumer<CheckCode>>> locals;

    /** {@code locals} are what {@link Locals} gives. */
    CheckedFunction(
            Body body,
            Effects effects,
            boolean quiet,
            Host host,
            Map<Placement.Point, List<Consumer<CheckCode>>> locals) {
        this.body = body;
        this.code = new CheckCode(body.function);
        this.effects = effects;
        this.host = host;
        this.locals = locals;
        this.placement = new Placement(body, effects, quiet);
    }

    /** Whether {@link #write} has added a check. */
    boolean hasChecks() {
        return !switches.isEmpty();
    }

    LlvmFunction write() {
        forEachPoint(this::place);
        forEachPoint((point, _) -> {
            placement.at(point).forEach(check -> switchFor(point, check.access()));
            for (Effect effect : others.getOrDefault(point, List.of())) {
                switch (effect) {
                    case Effect.TouchBlock touch -> switchFor(point, touch.access());
                    case Effect.TouchLanes touch -> switchFor(point, touch.access());
                    case Effect.TouchDescribed touch -> switchFor(point, touch.access());
                    case Effect.TouchBehind _, Effect.TouchListed _, Effect.Publishes _ ->
                        switchFor(point, Effect.WRITE);
                    default -> {}
                }
            }
        });
        for (BasicBlock block : body.function.blocks()) {
            code.written.begin(block.label());
            int node = body.graph.node(block.label());
            for (int index = 0; index < block.instructions().size(); index++) {
                write(block, new Placement.Point(node, index));
            }
        }
        return body.function.with(code.written.blocks()).rewrite("", this::addWithNewSources);
    }

    private void forEachPoint(BiConsumer<Placement.Point, Instruction> action) {
        for (int node = 0; node < body.graph.size(); node++) {
            List<Instruction> instructions = body.block(node).instructions();
            for (int index = 0; index < instructions.size(); index++) {
                action.accept(new Placement.Point(node, index), instructions.get(index));
            }
        }
    }

    private void place(Placement.Point point, Instruction instruction) {
        for (Effect effect : effects.of(instruction, body)) {
            if (effect instanceof Effect.Touch touch) {
                placement.add(touch, point);
            } else {
                others.computeIfAbsent(point, _ -> new ArrayList<>()).add(effect);
            }
        }
    }

    private Switch switchFor(Placement.Point point, int access) {
        return switches.computeIfAbsent(placement.switchFor(point), _ -> new TreeMap<>())
                .computeIfAbsent(access != Effect.READ, _ -> new Switch(code.written.fresh(), code.written.fresh()));
    }

    private void write(BasicBlock block, Placement.Point point) {
        if (locals.get(point) instanceof List<Consumer<CheckCode>> notices) {
            when(
                    code.let("icmp ne i64 " + code.let("load i64, ptr " + HostChecks.TRACKING + ", align 8") + ", 0"),
                    () -> notices.forEach(notice -> notice.accept(code)));
        }
        switches.getOrDefault(point, Map.of()).forEach((writes, loaded) -> {
            code.add(loaded.table() + " = load i64, ptr " + HostChecks.SWITCHES.get(writes ? 1 : 0) + ", align 8");
            code.add(loaded.on() + " = icmp ne i64 " + loaded.table() + ", 0");
        });
        for (Placement.Check check : placement.at(point)) {
            Switch marks = switchFor(point, check.access());
            if (host.readsSummary() && CheckCode.isShort(check)) {
                when(marks.on(), "", () -> {
                    String start = code.of(check.start());
                    when(
                            code.isNearMarks(marks.table(), start),
                            () -> check(
                                    marks,
                                    "i64 " + start + ", i64 " + check.bytes().constant(),
                                    check.access()));
                });
            } else {
                when(marks.on(), () -> check(marks, code.bounds(check), check.access()));
            }
        }
        List<Runnable> afterwards = new ArrayList<>();
        Instruction instruction = block.instructions().get(point.index());
        others.getOrDefault(point, List.of()).forEach(effect -> before(effect, point, instruction, afterwards));
        if (point.index() < block.instructions().size() - 1) {
            code.written.add(instruction);
            afterwards.forEach(Runnable::run);
            return;
        }
        instruction
                .labels()
                .forEach(next -> sources.put(
                        List.of(block.label(), next), code.written.current().label()));
        if (afterwards.isEmpty()) {
            code.written.add(instruction);
            return;
        }
        // An invoke: what follows it goes on the edge of its normal return.
        String next = instruction.labels().getFirst();
        String between = code.written.fresh();
        code.written.add(instruction.mapLabels(label -> label.equals(next) ? between : label));
        code.written.begin(between);
        afterwards.forEach(Runnable::run);
        code.add("br label " + next);
        sources.put(List.of(block.label(), next), code.written.current().label());
    }

    private void check(Switch marks, String bounds, int access) {
        code.add("call " + host.checkConvention() + "void @__accrun_check(i64 " + marks.table() + ", " + bounds
                + ", i32 " + access + ")");
    }

    private Runnable later(String instruction) {
        return () -> code.add(instruction);
    }

    private void before(Effect effect, Placement.Point point, Instruction instruction, List<Runnable> afterwards) {
        switch (effect) {
            case Effect.Touch _ -> throw new IllegalStateException("it has been placed");
            case Effect.TouchBlock(Value pointer, int access) ->
                when(
                        switchFor(point, access).on(),
                        () -> code.add("call void @__accrun_touch_block(ptr " + code.operand(pointer) + ", i32 "
                                + access + ")"));
            case Effect.TouchLanes(Value addresses, long bytes, int access) ->
                when(switchFor(point, access).on(), () -> {
                    for (long lane = 0; lane < ((LlvmType.Sequence) addresses.type()).count(); lane++) {
                        String address = code.let(
                                "extractelement " + addresses.type() + " " + code.operand(addresses) + ", i64 " + lane);
                        check(
                                switchFor(point, access),
                                "i64 " + code.let("ptrtoint ptr " + address + " to i64") + ", i64 " + bytes,
                                access);
                    }
                });
            case Effect.TouchBehind(Value object, long bytes) ->
                when(
                        switchFor(point, Effect.WRITE).on(),
                        () -> code.add("call void @__accrun_touch_behind(ptr " + code.operand(object) + ", i64 " + bytes
                                + ")"));
            case Effect.TouchDescribed(Value object, int access, boolean deep) ->
                when(
                        switchFor(point, access).on(),
                        () -> code.add("call void @__accrun_touch_described(ptr " + code.operand(object) + ", i32 "
                                + access + ", i32 " + (deep ? 1 : 0) + ")"));
            case Effect.TouchListed(Value format, Value list, boolean scans) ->
                when(
                        switchFor(point, Effect.WRITE).on(),
                        () -> code.add("call void @__accrun_touch_listed(ptr " + code.operand(format) + ", ptr "
                                + code.operand(list) + ", i32 " + (scans ? 1 : 0) + ")"));
            case Effect.StartsList(Value list) ->
                afterwards.add(later(
                        "call void @__accrun_touch_block(ptr " + code.operand(list) + ", i32 " + Effect.READ + ")"));
            case Effect.Escape(Value pointer) ->
                code.add("call void @__accrun_escape(ptr " + code.pointer(pointer) + ")");
            case Effect.Unchecked(boolean leaks) ->
                afterwards.add(
                        later("call void @__accrun_unchecked_ends(i32 " + beginUnchecked(leaks, instruction) + ")"));
            case Effect.PerhapsUnchecked(Value callee, List<Value> pointers, boolean leaks) -> {
                String foreign = host.isForeign(callee, instruction, code);
                when(foreign, () -> {
                    pointers.forEach(
                            pointer -> code.add("call void @__accrun_escape(ptr " + code.pointer(pointer) + ")"));
                    beginUnchecked(leaks, instruction);
                });
                afterwards.add(() -> when(foreign, later("call void @__accrun_checked()")));
            }
            case Effect.Notice(String function, List<Value> arguments, boolean after) -> {
                Runnable call = () -> code.add("call void @__accrun_" + function
                        + arguments.stream()
                                .map(value -> value.type() + " " + code.operand(value))
                                .collect(Collectors.joining(", ", "(", ")")));
                if (after) {
                    afterwards.add(call);
                } else {
                    call.run();
                }
            }
            case Effect.Publishes _ ->
                when(
                        switchFor(point, Effect.WRITE).on(),
                        () -> code.add("call void @__accrun_unchecked_ends(i32 "
                                + code.let("call i32 @__accrun_unchecked(i32 0)") + ")"));
            case Effect.Waits _ -> {
                code.add("call void @__accrun_pause()");
                afterwards.add(later("call void @__accrun_resume()"));
            }
        }
    }

    /** An address that is passed as a number has no type, so it may lead to further pointers. */
    private String beginUnchecked(boolean leaks, Instruction call) {
        String leaking = leaks ? "1" : code.hasAddressAsNumber(call.arguments());
        return code.let("call i32 @__accrun_unchecked(i32 " + leaking + ")");
    }

    private void when(String condition, Runnable guarded) {
        when(condition, host.unlikely(), guarded);
    }

    private void when(String condition, String likelihood, Runnable guarded) {
        String then = code.written.fresh();
        String rest = code.written.fresh();
        code.add("br i1 " + condition + ", label " + then + ", label " + rest + likelihood);
        code.written.begin(then);
        guarded.run();
        code.add("br label " + rest);
        code.written.begin(rest);
    }

    private void addWithNewSources(Instruction instruction, LlvmCode into) {
        String block = into.current().label();
        into.add(
                instruction.is("phi")
                        ? instruction.mapLabels(source -> sources.getOrDefault(List.of(source, block), source))
                        : instruction);
    }
}
