package org.accrun.frontend.host;

import java.util.Set;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;

/**
 * Sulong keeps a global that is one {@code i64} or one pointer in a Java object, and makes an atomic operation on it under that object's
 * lock. Code that has its native address takes no lock, so updates are lost. As an array of one, the global is plain memory for both.
 */
public final class AtomicGlobals {
    private static final Set<String> ZEROS = Set.of("0", "null", "zeroinitializer");

    private AtomicGlobals() {}

    public static LlvmModule makeNative(LlvmModule module) {
        boolean atomics = module.functions().stream()
                .flatMap(function -> function.body().stream())
                .anyMatch(line -> line.contains(" = atomicrmw ") || line.contains(" = cmpxchg "));
        return atomics ? new LlvmModule(module.print(LlvmFunction::lines, AtomicGlobals::asArray)) : module;
    }

    private static String asArray(LlvmGlobal global, String line) {
        boolean word = global.type().equals(new LlvmType.Int(Long.SIZE))
                || global.type().equals(LlvmType.Primitive.POINTER);
        if (!word || !global.isWritableHere()) {
            return line;
        }
        String value = global.type() + " " + global.initializer();
        return line.replace(
                " global " + value,
                " global [1 x " + global.type() + "] "
                        + (ZEROS.contains(global.initializer()) ? "zeroinitializer" : "[" + value + "]"));
    }
}
