package org.accrun.frontend.lift;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Value;

/**
 * The {@code bind} clauses of a program. The rewriter leaves a constant for each, which holds a function and then its
 * stand-in on the device, or the stand-in's name.
 */
public final class Bindings {
    private final Map<String, String> standIns = new HashMap<>();

    Bindings(LlvmModule module) {
        for (LlvmGlobal global : module.globals()) {
            List<String> pair = isBinding(global) ? global.pointers() : List.of();
            if (pair.size() == 2) {
                String standIn = module.string(new Value.Global(pair.get(1)))
                        .map(name -> "@" + new String(name, StandardCharsets.UTF_8))
                        .orElse(pair.get(1));
                if (module.function(standIn).isEmpty()) {
                    throw Failure.program(
                            new Position(
                                    global.variable().node("file").text("filename"),
                                    (int) global.variable().number("line"),
                                    0),
                            "'bind' names '" + standIn.substring(1)
                                    + "', which is not defined; add the file that defines it");
                }
                standIns.put(pair.get(0), standIn);
            }
        }
    }

    public static boolean areIn(LlvmModule module) {
        return module.globals().stream().anyMatch(Bindings::isBinding);
    }

    static boolean isBinding(LlvmGlobal global) {
        return global.name().contains("__accrun_bind_");
    }

    /** A function as the device runs it. A stand-in may call the function that it stands in for. */
    LlvmFunction apply(LlvmFunction function) {
        Map<String, String> others = new HashMap<>(standIns);
        others.values().removeIf(function.name()::equals);
        return function.redirected(others);
    }
}
