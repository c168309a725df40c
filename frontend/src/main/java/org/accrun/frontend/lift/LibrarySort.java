package org.accrun.frontend.lift;

import java.util.List;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.Names;

/**
 * Lets {@code std::sort} run on devices that have no recursion. libc++ turns to a heap sort when its quicksort has used
 * up an allowance of depth, and here that allowance is none.
 */
final class LibrarySort {
    private static final String QUICKSORT = "_ZNSt3__111__introsortI";
    private static final String DEPTH = "store i64 %__depth, ";

    private LibrarySort() {}

    /** The lines of an unoptimised function, changed only if it is that quicksort. */
    static List<String> withoutRecursion(LlvmFunction function, List<String> lines) {
        if (!Names.plain(function.name()).startsWith(QUICKSORT)
                || lines.stream().noneMatch(line -> line.contains(DEPTH))) {
            return lines;
        }
        return lines.stream()
                .filter(line -> !line.startsWith("  call ")
                        || Names.mentions(line, '@').stream()
                                .noneMatch(mention -> mention.name().equals(function.name())))
                .map(line -> line.replace(DEPTH, "store i64 0, "))
                .toList();
    }
}
