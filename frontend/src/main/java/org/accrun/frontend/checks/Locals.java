package org.accrun.frontend.checks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.llvm.Parameter;
import org.accrun.frontend.llvm.Value;

/** The local variables of a native function that a region may reach through a pointer, and whose sizes the runtime must know. */
final class Locals {
    private Locals() {}

    /** What tells the runtime of them, by the instruction before which it stands. */
    static Map<Placement.Point, List<Consumer<CheckCode>>> notices(
            LlvmFunction function, Body body, LlvmModule module) {
        Set<Value> handedOn = handedOn(body, module);
        Map<Placement.Point, List<Consumer<CheckCode>>> notices = new HashMap<>();
        Placement.Point entry = new Placement.Point(0, Body.start(body.block(0)));
        for (Parameter parameter : function.signature().parameters()) {
            if (parameter.copiedBytes() > 0 && handedOn.contains(parameter.value())) {
                add(notices, entry, parameter.value(), _ -> Long.toString(parameter.copiedBytes()));
            }
        }
        for (int node = 0; node < body.graph.size(); node++) {
            List<Instruction> instructions = body.block(node).instructions();
            for (int index = 0; index < instructions.size(); index++) {
                Instruction alloca = instructions.get(index);
                if (alloca.is("alloca")
                        && handedOn.contains(alloca.value())
                        && !alloca.result().contains("__accrun_")) {
                    Sum count =
                            alloca.operands().isEmpty() ? Sum.of(1) : Sum.of(new Sum.Leaf(alloca.operand(0), false));
                    add(
                            notices,
                            node == 0 && index < entry.index() ? entry : new Placement.Point(node, index + 1),
                            alloca.value(),
                            code -> code.of(count.times(alloca.subject().bytes())));
                }
            }
        }
        return notices;
    }

    private static void add(
            Map<Placement.Point, List<Consumer<CheckCode>>> notices,
            Placement.Point point,
            Value local,
            Function<CheckCode, String> bytes) {
        notices.computeIfAbsent(point, _ -> new ArrayList<>(List.of(code -> code.add("call void @__accrun_frame()"))))
                .add(code -> code.add(
                        "call void @__accrun_local(ptr " + code.operand(local) + ", i64 " + bytes.apply(code) + ")"));
    }

    private static Set<Value> handedOn(Body body, LlvmModule module) {
        Set<Value> handedOn = new HashSet<>();
        for (Instruction use : body.function.instructions().toList()) {
            List<Value> operands =
                    switch (use.opcode()) {
                        case "load", "getelementptr", "icmp", Instruction.UNREADABLE -> List.of();
                        case "store" -> use.operands().subList(0, 1);
                        case "call", "invoke" -> keepsToItself(use, module) ? List.of() : use.operands();
                        default -> use.operands();
                    };
            operands.stream()
                    .filter(LibraryCalls::isPointer)
                    .map(body::base)
                    .filter(base -> !isForRuntime(use) || !isScalar(base, body))
                    .forEach(handedOn::add);
        }
        return handedOn;
    }

    private static boolean keepsToItself(Instruction call, LlvmModule module) {
        return call.operand(0) instanceof Value.Global(String name)
                && !module.defines(name)
                && LibraryCalls.keepsToItself(Names.plain(name));
    }

    /** A directive and a region are told the size of a scalar that they name. */
    private static boolean isForRuntime(Instruction use) {
        return use.is("ptrtoint") || use.callee().startsWith("__accrun_");
    }

    private static boolean isScalar(Value local, Body body) {
        return body.definition(local) instanceof Body.Definition(int _, Instruction alloca)
                && alloca.is("alloca")
                && alloca.operands().isEmpty()
                && !alloca.subject().isAggregate();
    }
}
