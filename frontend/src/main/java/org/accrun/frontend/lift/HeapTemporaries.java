package org.accrun.frontend.lift;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmType.Primitive;
import org.accrun.frontend.llvm.Value;

/**
 * Finds the heap allocations that can be local storage instead: those whose address is never stored, returned, passed
 * on or carried round a loop, so that nothing can reach them once they are made again or their function returns.
 */
final class HeapTemporaries {
    private static final Set<String> ALLOCATORS = Set.of("malloc", "_Znwm", "_Znam");
    private static final Set<String> RELEASERS = Set.of("free", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm");

    private final Map<Value, List<Instruction>> users;

    /** {@code users} holds the instructions of a function that take each value. */
    HeapTemporaries(Map<Value, List<Instruction>> users) {
        this.users = users;
    }

    boolean allocates(Instruction call) {
        if (!ALLOCATORS.contains(call.callee()) || !call.type().equals(Primitive.POINTER)) {
            return false;
        }
        Deque<Value> pointers = new ArrayDeque<>(List.of(call.value()));
        while (!pointers.isEmpty()) {
            Value pointer = pointers.pop();
            for (Instruction user : users.getOrDefault(pointer, List.of())) {
                if (user.is("getelementptr")) {
                    pointers.push(user.value());
                } else if (!keepsNoCopy(user, pointer)) {
                    return false;
                }
            }
        }
        return true;
    }

    static boolean releases(Instruction call) {
        return RELEASERS.contains(call.callee());
    }

    private static boolean keepsNoCopy(Instruction user, Value pointer) {
        return switch (user.opcode()) {
            case "load", "icmp" -> true;
            case "store" -> !user.operand(0).equals(pointer);
            case "atomicrmw", "cmpxchg" -> !user.arguments().contains(pointer);
            default -> releases(user) || user.callee().startsWith("llvm.mem") || Markers.isMarker(user.callee());
        };
    }
}
