package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.List;

/** LLVM's optimiser takes time that grows faster than a function's number of loops, so it skips one that has very many. */
final class HugeFunctions {
    private static final int MAX_LOOPS = 300;

    private HugeFunctions() {}

    static List<String> keepFromOptimiser(List<String> function) {
        if (function.stream().filter(line -> line.contains(", !llvm.loop !")).count() <= MAX_LOOPS) {
            return function;
        }
        List<String> lines = new ArrayList<>(function);
        // Its own attributes go, because some of them cannot stand beside these.
        lines.set(0, lines.getFirst().replaceFirst(" #\\d+ ", " noinline optnone "));
        return lines;
    }
}
