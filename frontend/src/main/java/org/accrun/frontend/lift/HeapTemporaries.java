package org.accrun.frontend.lift;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.accrun.frontend.llvm.FlowGraph;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType.Primitive;
import org.accrun.frontend.llvm.Value;

/**
 * Finds the heap allocations that can be local storage instead: those whose address is never stored, returned, passed
 * to another function of the program or carried round a loop, so that nothing can reach them once they are made again or their function returns.
 */
final class HeapTemporaries {
    private static final Set<String> ALLOCATORS = Set.of("malloc", "_Znwm", "_Znam");
    private static final Set<String> RELEASERS = Set.of("free", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm");

    private final Map<Value, List<Instruction>> users;

    private final FlowGraph graph;
    private final LlvmModule module;
    private final Map<String, Integer> definedIn = new HashMap<>();

    /** The pointers into the allocations that have become local. */
    private final Set<Value> local = new HashSet<>();

    /** {@code users} holds the instructions of a function that take each value. */
    HeapTemporaries(Map<Value, List<Instruction>> users, FlowGraph graph, LlvmModule module) {
        this.module = module;
        this.users = users;
        this.graph = graph;
        for (int node = 0; node < graph.size(); node++) {
            for (Instruction instruction : graph.block(node).instructions()) {
                definedIn.put(instruction.result(), node);
            }
        }
    }

    boolean allocates(Instruction call) {
        if (!ALLOCATORS.contains(call.callee()) || !call.type().equals(Primitive.POINTER)) {
            return false;
        }
        Deque<Value> pointers = new ArrayDeque<>(List.of(call.value()));
        Set<Value> found = new HashSet<>(pointers);
        while (!pointers.isEmpty()) {
            Value pointer = pointers.pop();
            for (Instruction user : users.getOrDefault(pointer, List.of())) {
                if (user.is("getelementptr")
                        || user.is("select")
                        || (user.is("phi") && !carries(user, call))
                        || isLibraryCall(user)) {
                    if (user.type().equals(Primitive.POINTER) && found.add(user.value())) {
                        pointers.push(user.value());
                    }
                } else if (!keepsNoCopy(user, pointer)) {
                    return false;
                }
            }
        }
        local.addAll(found);
        return true;
    }

    /** Whether the call frees an allocation that has become local. */
    boolean frees(Instruction call) {
        return releases(call) && local.contains(call.operand(1));
    }

    /** The device's library keeps no pointer, though it may return one. */
    private boolean isLibraryCall(Instruction user) {
        return user.is("call") && user.operand(0) instanceof Value.Global callee && !module.defines(callee.name());
    }

    /** Whether the phi hands a pointer from one iteration of a loop around the allocation to the next. */
    private boolean carries(Instruction phi, Instruction allocation) {
        int node = definedIn.getOrDefault(phi.result(), FlowGraph.NONE);
        return node != FlowGraph.NONE
                && graph.isHeader(node)
                && graph.holds(node, Objects.requireNonNull(definedIn.get(allocation.result())));
    }

    private static boolean releases(Instruction call) {
        return RELEASERS.contains(call.callee());
    }

    private boolean keepsNoCopy(Instruction user, Value pointer) {
        return switch (user.opcode()) {
            case "load", "icmp" -> true;
            case "ptrtoint" ->
                users.getOrDefault(user.value(), List.of()).stream().allMatch(use -> use.is("sub"));
            case "store" -> !user.operand(0).equals(pointer);
            case "atomicrmw", "cmpxchg" -> !user.arguments().contains(pointer);
            default -> false;
        };
    }
}
