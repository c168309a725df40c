package org.accrun.frontend.lift;

import java.util.List;
import java.util.regex.Pattern;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.Names;

/**
 * Lets {@code std::sort} run on devices that have no recursion. libc++ and libstdc++ turn to a heap sort when their quicksort has used up an allowance of depth, and here that allowance is none.
 */
final class LibrarySort {
    private static final Pattern QUICKSORT = Pattern.compile("_ZNSt3__111__introsortI|_ZSt16__introsort_loopI");
    private static final Pattern DEPTH = Pattern.compile("store i64 %__depth(_limit)?, ");

    private LibrarySort() {}

    /** The lines of an unoptimised function, changed only if it is that quicksort. */
    static List<String> withoutRecursion(LlvmFunction function, List<String> lines) {
        if (!QUICKSORT.matcher(Names.plain(function.name())).lookingAt()
                || lines.stream().noneMatch(DEPTH.asPredicate())) {
            return lines;
        }
        return lines.stream()
                .filter(line -> !line.startsWith("  call ")
                        || Names.mentions(line, '@').stream()
                                .noneMatch(mention -> mention.name().equals(function.name())))
                .map(line -> DEPTH.matcher(line).replaceFirst("store i64 0, "))
                .toList();
    }
}
