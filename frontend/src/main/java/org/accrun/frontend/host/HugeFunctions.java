package org.accrun.frontend.host;

import java.util.List;
import org.accrun.frontend.llvm.Keywords;
import org.accrun.frontend.llvm.LlvmFunction;

/** LLVM's optimiser takes time that grows faster than a function's number of loops, so it skips one that has very many. */
final class HugeFunctions {
    private static final int MAX_LOOPS = 300;

    private HugeFunctions() {}

    static LlvmFunction keepFromOptimiser(LlvmFunction function) {
        // Its own attributes go, because some of them cannot stand beside these.
        return function.loops() <= MAX_LOOPS
                ? function
                : function.with(function.header().withAttributes(new Keywords(List.of("noinline", "optnone"))));
    }
}
