package org.accrun.frontend.lift;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.accrun.frontend.llvm.FlowGraph;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType.Primitive;
import org.accrun.frontend.llvm.Parameter;
import org.accrun.frontend.llvm.Value;

/**
 * Finds the heap allocations that can be local storage instead: those whose address is never stored, returned
 * or carried round a loop, so that nothing can reach them once they are made again or their function returns.
 */
final class HeapTemporaries {
    private static final Set<String> ALLOCATORS = Set.of("malloc", "calloc", "_Znwm", "_Znam");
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
                        || user.is("insertvalue")
                        || user.is("extractvalue")
                        || (user.is("phi") && !carries(user, call))
                        || isLibraryCall(user)
                        || lends(user, pointer, new HashSet<>())) {
                    // Fortran's descriptors are values that hold the pointer.
                    if ((user.type().equals(Primitive.POINTER) || user.type().isAggregate())
                            && found.add(user.value())) {
                        pointers.push(user.value());
                    }
                } else if (!keepsNoCopy(user, pointer, users)) {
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

    /** Whether this calls a function of the program that keeps no copy of the pointer, though it may return one. */
    private boolean lends(Instruction call, Value pointer, Set<List<Object>> seen) {
        if (!call.is("call") || !(call.operand(0) instanceof Value.Global(String name)) || !module.defines(name)) {
            return false;
        }
        LlvmFunction callee = module.function(name).orElseThrow();
        List<Parameter> parameters = callee.signature().parameters();
        return IntStream.range(0, call.arguments().size())
                .filter(i -> call.arguments().get(i).equals(pointer) && seen.add(List.of(name, i)))
                .allMatch(i -> i < parameters.size()
                        && borrows(callee, parameters.get(i).value(), seen));
    }

    private boolean borrows(LlvmFunction function, Value parameter, Set<List<Object>> seen) {
        Map<Value, List<Instruction>> inside = new HashMap<>();
        function.blocks().stream()
                .flatMap(block -> block.instructions().stream())
                .filter(user -> !user.opcode().startsWith("#"))
                .forEach(user -> user.operands()
                        .forEach(operand -> inside.computeIfAbsent(operand, _ -> new ArrayList<>())
                                .add(user)));
        Deque<Value> pointers = new ArrayDeque<>(List.of(parameter));
        Set<Value> found = new HashSet<>(pointers);
        while (!pointers.isEmpty()) {
            Value pointer = pointers.pop();
            for (Instruction user : inside.getOrDefault(pointer, List.of())) {
                if (user.is("getelementptr")
                        || user.is("select")
                        || user.is("phi")
                        || (isLibraryCall(user) && !releases(user))
                        || lends(user, pointer, seen)) {
                    if (user.type().equals(Primitive.POINTER) && found.add(user.value())) {
                        pointers.push(user.value());
                    }
                } else if (!keepsNoCopy(user, pointer, inside)
                        && !(user.is("ret") && user.type().equals(Primitive.POINTER))) {
                    return false;
                }
            }
        }
        return true;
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

    private static boolean keepsNoCopy(Instruction user, Value pointer, Map<Value, List<Instruction>> users) {
        return switch (user.opcode()) {
            case "load", "icmp" -> true;
            case "ptrtoint" ->
                users.getOrDefault(user.value(), List.of()).stream().allMatch(use -> use.is("sub") || use.is("icmp"));
            case "store" -> !user.operand(0).equals(pointer);
            case "atomicrmw", "cmpxchg" -> !user.arguments().contains(pointer);
            default -> false;
        };
    }
}
