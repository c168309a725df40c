package org.accrun.frontend.host;

import java.util.List;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Value;

/**
 * Sulong keeps a global that is one {@code i64} or one pointer in a Java object, and makes an atomic operation on it under that object's
 * lock. Code that has its native address takes no lock, so updates are lost. As an array of one, the global is plain memory for both.
 */
public final class AtomicGlobals {
    private AtomicGlobals() {}

    public static LlvmModule makeNative(LlvmModule module) {
        boolean atomics = module.functions().stream()
                .flatMap(LlvmFunction::instructions)
                .anyMatch(instruction -> instruction.is("atomicrmw") || instruction.is("cmpxchg"));
        return atomics ? module.mapGlobals(AtomicGlobals::asArray) : module;
    }

    private static LlvmGlobal asArray(LlvmGlobal global) {
        boolean word = global.type().equals(new LlvmType.Int(Long.SIZE))
                || global.type().equals(LlvmType.Primitive.POINTER);
        if (!word || !global.isWritableHere()) {
            return global;
        }
        Value array = Value.Aggregate.array(List.of(global.value()));
        return global.holding(global.isZero() ? new Value.Zero(array.type()) : array);
    }
}
