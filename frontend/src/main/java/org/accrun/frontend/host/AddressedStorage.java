package org.accrun.frontend.host;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;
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
        String text = module.print(
                function -> function.name().equals(START)
                        ? storage.withGlobals(function)
                        : live.contains(function.name()) && !function.name().contains("__accrun_")
                                ? storage.withLocals(function)
                                : function.lines(),
                (_, line) -> line);
        return new LlvmModule(
                text + "declare void @__accrun_local(ptr, i64)\ndeclare void @__accrun_static(ptr, i64, i32)\n");
    }

    private void findUses() {
        for (LlvmGlobal global : module.globals()) {
            if (!global.name().startsWith("@llvm.")) {
                Names.mentions(global.initializer(), '@').forEach(mention -> addressTaken.add(mention.name()));
            }
        }
        for (LlvmFunction function : module.functions()) {
            function.body().forEach(line -> findUses(function.name(), line));
        }
    }

    private void findUses(String function, String line) {
        List<Names.Mention> mentions = Names.mentions(line, '@');
        boolean forLibrary = mentions.stream().anyMatch(m -> m.called() && !module.defines(m.name()));
        for (Names.Mention mention : mentions) {
            callers.computeIfAbsent(mention.name(), _ -> new HashSet<>()).add(function);
            // A store's address is its last operand. A name elsewhere in it is part of the value.
            boolean accessed = line.contains(" = load ")
                    || (line.startsWith("  store ") && line.startsWith(", align ", mention.end()));
            if (!mention.called() && !accessed && !forLibrary) {
                addressTaken.add(mention.name());
            }
        }
        if (Names.mentions(line, '%').stream().anyMatch(Names.Mention::called)) {
            callers.computeIfAbsent(THROUGH_POINTER, _ -> new HashSet<>()).add(function);
        }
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
    private List<String> withGlobals(LlvmFunction start) {
        List<String> lines = new ArrayList<>(start.lines());
        for (LlvmGlobal global : module.globals()) {
            boolean unlisted = global.isConstant()
                    ? !global.initializer().isEmpty()
                    : global.isWritableHere() && !global.type().isAggregate();
            if (unlisted && addressTaken.contains(global.name())) {
                lines.add(
                        lines.size() - 2,
                        "  call void @__accrun_static(ptr " + global.name() + ", i64 "
                                + global.type().bytes() + ", i32 " + (global.isConstant() ? 1 : 0) + ")");
            }
        }
        return lines;
    }

    /** A scalar counts only if its address may reach a region: it is stored, chosen, or passed to a function of the program. */
    private List<String> withLocals(LlvmFunction function) {
        Set<String> handedOn = new HashSet<>();
        for (String line : function.body()) {
            if (line.startsWith("  store ptr %")) {
                handedOn.add(Names.mentions(line, '%').getFirst().name());
            } else if (!line.startsWith("  store ")
                    && !line.contains(" = load ")
                    && !line.contains(" = alloca ")
                    && !line.contains(" = ptrtoint ")
                    && !line.contains("#dbg_")
                    && Names.mentions(line, '@').stream()
                            .noneMatch(m -> m.called()
                                    && (!module.defines(m.name()) || m.name().contains("__accrun_")))) {
                Names.mentions(line, '%').forEach(mention -> handedOn.add(mention.name()));
            }
        }
        List<String> lines = new ArrayList<>();
        for (String line : function.lines()) {
            lines.add(line);
            if (line.contains(" = alloca ") && !line.contains("__accrun_")) {
                Instruction alloca = module.instruction(line);
                long bytes = alloca.subject().bytes();
                String size = "%.bytes" + lines.size();
                String call = "  call void @__accrun_local(ptr " + alloca.result() + ", i64 ";
                if (alloca.operands().isEmpty()) {
                    if (alloca.subject().isAggregate() || handedOn.contains(alloca.result())) {
                        lines.add(call + bytes + ")");
                    }
                } else if (alloca.operand(0) instanceof Value.Local count) {
                    lines.add("  " + size + " = mul i64 " + count.name() + ", " + bytes);
                    lines.add(call + size + ")");
                }
            }
        }
        return lines;
    }
}
