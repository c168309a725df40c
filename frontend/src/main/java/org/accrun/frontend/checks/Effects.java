package org.accrun.frontend.checks;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.frontend.lift.Positions;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.llvm.Value;
import org.jspecify.annotations.Nullable;

/** Tells what each instruction of a module does to memory, and whether marks may appear while it runs. */
final class Effects {
    /** The runtime watches no global of this size. */
    static final long UNWATCHED_BYTES = 16;

    private static final Pattern STREAM_HEADER = Pattern.compile(".*/c\\+\\+/.*(streambuf|locale|stream).*");
    private static final Set<String> SETS_BUFFER = Set.of("setg", "setp");
    private static final Set<String> ORDERED = Set.of("atomic", "volatile");

    private static final Set<String> SYNCHRONISING = Set.of("acquire", "release", "acq_rel", "seq_cst", "volatile");
    private static final Pattern COUNT_HEADER = Pattern.compile(".*/c\\+\\+/.*(shared_ptr|shared_count|atomicity).*");

    private final LlvmModule module;
    private final Host host;
    private final Set<String> loud = new HashSet<>();

    Effects(LlvmModule module, Host host, Map<String, Body> bodies) {
        this.module = module;
        this.host = host;
        findLoud(bodies);
    }

    /** A function is loud if anything that it may call is. */
    private void findLoud(Map<String, Body> bodies) {
        Map<String, List<String>> callers = new HashMap<>();
        Deque<String> pending = new ArrayDeque<>();
        bodies.forEach((name, body) -> body.function.instructions().forEach(instruction -> {
            if (callee(instruction) instanceof Value.Global(String callee) && bodies.containsKey(callee)) {
                callers.computeIfAbsent(callee, _ -> new ArrayList<>()).add(name);
            } else if (isLoud(instruction)) {
                pending.add(name);
            }
        }));
        while (!pending.isEmpty()) {
            String name = pending.pop();
            if (loud.add(name)) {
                pending.addAll(callers.getOrDefault(name, List.of()));
            }
        }
    }

    boolean isLoud(String function) {
        return loud.contains(function);
    }

    /** Whether it may run a directive, or wait for a thread that does. No check moves across such an instruction. */
    boolean isLoud(Instruction instruction) {
        Value callee = callee(instruction);
        if (callee instanceof Value.Global(String name)) {
            return module.defines(name) ? loud.contains(name) : !LibraryCalls.isQuiet(Names.plain(name));
        }
        return callee != null
                || instruction.is("atomicrmw")
                || instruction.is("cmpxchg")
                || instruction.is("fence")
                || isUnknown(instruction)
                || !Collections.disjoint(instruction.modifiers(), ORDERED);
    }

    List<Effect> of(Instruction instruction, Body body) {
        List<Effect> effects =
                switch (instruction.opcode()) {
                    case "load" -> List.of(touch(instruction.operand(0), instruction.type(), Effect.READ));
                    case "store" -> ofStore(instruction);
                    case "atomicrmw", "cmpxchg" ->
                        List.of(touch(
                                instruction.operand(0), instruction.operand(1).type(), Effect.WRITE));
                    // Nothing may follow a call that must be the last.
                    case "call", "invoke" ->
                        instruction.modifiers().contains("musttail") ? List.<Effect>of() : ofCall(instruction);
                    case "asm" ->
                        instruction.arguments().stream().anyMatch(LibraryCalls::isPointer)
                                        || LibraryCalls.isPointer(instruction.value())
                                ? List.<Effect>of(new Effect.Unchecked(true))
                                : List.<Effect>of();
                    case Instruction.UNREADABLE ->
                        isUnknown(instruction) ? List.<Effect>of(new Effect.Unchecked(true)) : List.<Effect>of();
                    default -> List.<Effect>of();
                };
        return Stream.concat(
                        effects.stream(), publishes(instruction) ? Stream.of(new Effect.Publishes()) : Stream.empty())
                .filter(effect -> switch (effect) {
                    case Effect.Touch touch -> mayBeWatched(touch.address(), body);
                    case Effect.TouchBlock touch -> mayBeWatched(touch.pointer(), body);
                    case Effect.Escape escape -> mayBeWatched(escape.pointer(), body);
                    case Effect.Publishes _ -> host.meetsNativeCode();
                    default -> true;
                })
                .toList();
    }

    /** The count of a shared pointer and the guard of a static variable hand no data to another thread. */
    private static boolean publishes(Instruction instruction) {
        return !Collections.disjoint(instruction.modifiers(), SYNCHRONISING)
                && instruction.operands().stream()
                        .noneMatch(operand -> operand instanceof Value.Global(String name) && name.startsWith("@_ZGV"))
                && !COUNT_HEADER
                        .matcher(Positions.of(instruction.location()).file())
                        .matches();
    }

    /** A stream buffer may be set over the program's own memory, which the library then reads and writes at any time. */
    private static List<Effect> ofStore(Instruction store) {
        Value value = store.operand(0);
        Effect touch = touch(store.operand(1), value.type(), Effect.WRITE);
        return LibraryCalls.isPointer(value)
                        && SETS_BUFFER.contains(store.location().node("scope").text("name"))
                ? List.of(touch, new Effect.Escape(value))
                : List.of(touch);
    }

    private List<Effect> ofCall(Instruction call) {
        List<Effect> effects = new ArrayList<>();
        call.parameters().stream()
                .filter(parameter -> parameter.copiedBytes() > 0)
                .forEach(parameter ->
                        effects.add(new Effect.Touch(parameter.value(), Sum.of(parameter.copiedBytes()), Effect.READ)));
        List<Value> arguments = call.arguments();
        if (!(call.operand(0) instanceof Value.Global(String name))) {
            if (STREAM_HEADER.matcher(Positions.of(call.location()).file()).matches()) {
                effects.addAll(LibraryCalls.touching(arguments, Effect.WRITE));
                if (call.location().node("scope").text("name").equals("pubsetbuf")) {
                    effects.add(new Effect.Escape(arguments.get(1)));
                }
            } else {
                effects.addAll(host.effectsThroughPointer(call));
            }
        } else if (module.global(name).isEmpty()) {
            effects.addAll(host.effects(name, call));
        }
        return effects;
    }

    private boolean mayBeWatched(Value address, Body body) {
        Value base = body.base(address);
        return switch (base) {
            case Value.Global(String name) ->
                module.global(name).filter(host::mayWatch).isPresent();
            case Value.Local _ ->
                !(body.definition(base) instanceof Body.Definition(int _, Instruction defined)
                        && (defined.is("alloca")
                                || defined.callee().equals("__errno_location")
                                || defined.callee().startsWith("llvm.threadlocal")));
            default -> base instanceof Value.Computed;
        };
    }

    /** An address in another address space, such as a thread's segment, is not that of the memory. */
    private static Effect touch(Value address, LlvmType type, int access) {
        return LibraryCalls.isPointer(address)
                ? new Effect.Touch(address, Sum.of(type.bytes()), access)
                : new Effect.Unchecked(true);
    }

    private static @Nullable Value callee(Instruction instruction) {
        return instruction.isCall() ? instruction.operand(0) : null;
    }

    /** Whether it may touch memory in a way that could not be read. */
    private static boolean isUnknown(Instruction instruction) {
        return instruction.is("asm")
                || instruction.is("callbr")
                || (instruction.is(Instruction.UNREADABLE)
                        && Set.of("load", "store", "atomicrmw", "cmpxchg", "call", "invoke")
                                .contains(instruction.modifiers().getFirst()));
    }
}
