package org.accrun.frontend.host;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Reference;
import org.accrun.frontend.llvm.Value;

/**
 * Tells the runtime of the storage off the heap that a region may reach through a pointer: local variables, and constants
 * such as strings and tables of virtual functions. It runs after the optimiser, which has removed most of them.
 */
public final class AddressedStorage {
    private static final String LAUNCH = "@__accrun_launch";
    private static final String START = "@__accrun_start";
    private static final String THROUGH_POINTER = "";

    private final LlvmModule module;
    private final Map<String, Set<String>> callers = new HashMap<>();
    private final Set<String> addressTaken = new HashSet<>();

    private AddressedStorage(LlvmModule module) {
        this.module = module;
    }

    public static LlvmModule register(LlvmModule module) {
        if (!module.defines(START)) {
            return module;
        }
        AddressedStorage storage = new AddressedStorage(module);
        storage.findUses();
        Set<String> live = storage.liveDuringRegions();
        return module.mapFunctions(function -> function.name().equals(START)
                        ? storage.withGlobals(function)
                        : live.contains(function.name()) && !function.name().contains("__accrun_")
                                ? storage.withLocals(function)
                                : function)
                .with("declare void @__accrun_local(ptr, i64)\ndeclare void @__accrun_static(ptr, i64, i32)");
    }

    private void findUses() {
        for (LlvmGlobal global : module.globals()) {
            if (!global.name().startsWith("@llvm.")) {
                addressTaken.addAll(global.pointers());
            }
        }
        for (LlvmFunction function : module.functions()) {
            function.instructions().forEach(instruction -> findUses(function.name(), instruction));
        }
    }

    private void findUses(String function, Instruction instruction) {
        for (Reference reference : instruction.references()) {
            callers.computeIfAbsent(reference.name(), _ -> new HashSet<>()).add(function);
            boolean accessed = instruction.is("load")
                    || (instruction.is("store")
                            && instruction.references().size() == 1
                            && instruction.operand(1) instanceof Value.Global);
            if (!reference.called() && !accessed && !callsLibrary(instruction)) {
                addressTaken.add(reference.name());
            }
        }
        if (instruction.isCall() && instruction.operand(0) instanceof Value.Local) {
            callers.computeIfAbsent(THROUGH_POINTER, _ -> new HashSet<>()).add(function);
        }
    }

    private boolean callsLibrary(Instruction instruction) {
        return instruction.isCall()
                && instruction.operand(0) instanceof Value.Global(String name)
                && !module.defines(name);
    }

    /** The functions that may be on a stack while a region runs. The others are spared the cost. */
    private Set<String> liveDuringRegions() {
        Set<String> live = new HashSet<>();
        Deque<String> pending = new ArrayDeque<>(List.of(LAUNCH, "@main"));
        while (!pending.isEmpty()) {
            String function = pending.pop();
            if (live.add(function)) {
                pending.addAll(callers.getOrDefault(function, Set.of()));
                if (addressTaken.contains(function)) {
                    pending.add(THROUGH_POINTER);
                }
            }
        }
        return live;
    }

    /** {@link Launches} has listed the arrays and structs that can be written. */
    private LlvmFunction withGlobals(LlvmFunction start) {
        List<String> calls = new ArrayList<>();
        for (LlvmGlobal global : module.globals()) {
            boolean unlisted = global.isConstant()
                    ? !global.initializer().isEmpty()
                    : global.isWritableHere() && !global.type().isAggregate();
            if (unlisted && addressTaken.contains(global.name())) {
                calls.add("call void @__accrun_static(ptr " + global.name() + ", i64 "
                        + global.type().bytes() + ", i32 " + (global.isConstant() ? 1 : 0) + ")");
            }
        }
        return start.endingWith(calls);
    }

    private LlvmFunction withLocals(LlvmFunction function) {
        Set<String> handedOn = function.instructions().flatMap(this::handedOn).collect(Collectors.toSet());
        return function.rewrite(
                "%.bytes",
                (alloca, code) -> {
                    code.add(alloca);
                    if (alloca.is("alloca") && !alloca.result().contains("__accrun_")) {
                        long bytes = alloca.subject().bytes();
                        String call = "call void @__accrun_local(ptr " + alloca.result() + ", i64 ";
                        if (alloca.operands().isEmpty()) {
                            if (alloca.subject().isAggregate() || handedOn.contains(alloca.result())) {
                                code.add(call + bytes + ")");
                            }
                        } else if (alloca.operand(0) instanceof Value.Local count) {
                            code.add(call + code.let("mul i64 " + count.name() + ", " + bytes) + ")");
                        }
                    }
                });
    }

    /** A scalar counts only if its address may reach a region: it is stored, chosen, or passed to a function of the program. */
    private Stream<String> handedOn(Instruction use) {
        return switch (use.opcode()) {
            case "store" -> use.operand(0) instanceof Value.Local stored ? Stream.of(stored.name()) : Stream.empty();
            case "load", "alloca", "ptrtoint" -> Stream.empty();
            default ->
                callsLibrary(use)
                                || use.references().stream()
                                        .anyMatch(r -> r.called() && r.name().contains("__accrun_"))
                        ? Stream.empty()
                        : use.locals().stream();
        };
    }
}
