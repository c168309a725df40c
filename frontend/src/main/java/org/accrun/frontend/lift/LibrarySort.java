package org.accrun.frontend.lift;

import java.util.Set;
import java.util.regex.Pattern;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.llvm.Value;

/**
 * Lets {@code std::sort} run on devices that have no recursion. libc++ and libstdc++ turn to a heap sort when their quicksort has used up an allowance of depth, and here that allowance is none.
 */
final class LibrarySort {
    private static final Pattern QUICKSORT = Pattern.compile("_ZNSt3__111__introsortI|_ZSt16__introsort_loopI");
    private static final Set<String> DEPTH = Set.of("%__depth", "%__depth_limit");

    private LibrarySort() {}

    /** An unoptimised function, changed only if it is that quicksort. */
    static LlvmFunction withoutRecursion(LlvmFunction function) {
        if (!QUICKSORT.matcher(Names.plain(function.name())).lookingAt()
                || function.instructions().noneMatch(LibrarySort::setsDepth)) {
            return function;
        }
        return function.rewrite("", (instruction, code) -> {
            if (!(instruction.is("call") && instruction.calls(function.name()))) {
                code.add(setsDepth(instruction) ? instruction.withOperand(0, Value.Int.of(Long.SIZE, 0)) : instruction);
            }
        });
    }

    private static boolean setsDepth(Instruction instruction) {
        return instruction.is("store") && DEPTH.contains(instruction.operand(0).spelling());
    }
}
