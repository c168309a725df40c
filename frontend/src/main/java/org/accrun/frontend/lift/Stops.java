package org.accrun.frontend.lift;

import java.util.Optional;
import java.util.Set;
import org.accrun.frontend.llvm.Instruction;

/** The library functions at whose call a region stops the program. What would follow such a call is never lifted. */
final class Stops {
    private static final Set<String> THROWS = Set.of(
            "__cxa_allocate_exception",
            "__cxa_throw",
            "__cxa_rethrow",
            "__cxa_bad_cast",
            "__cxa_bad_typeid",
            "__cxa_throw_bad_array_new_length");
    private static final Set<String> EXITS = Set.of("abort", "exit", "_exit", "_Exit", "quick_exit", "std::terminate");
    private static final String LIBRARY_THROW = "std::__throw_";

    private Stops() {}

    /** What to tell the user when a call of this function is reached, if it stops the program. */
    static Optional<String> message(String symbol) {
        String name = SourceNames.of(symbol);
        if (THROWS.contains(name)) {
            return Optional.of("an exception is thrown in a compute region");
        }
        // One such as __throw_if_valueless may return.
        if (name.startsWith(LIBRARY_THROW) && !name.startsWith(LIBRARY_THROW + "if_")) {
            return Optional.of("std::" + name.substring(LIBRARY_THROW.length()) + " is thrown in a compute region");
        }
        if (EXITS.contains(name)) {
            return Optional.of(name + " is called in a compute region");
        }
        return switch (name) {
            case "__assert_fail", "std::__libcpp_verbose_abort", "std::__glibcxx_assert_fail" ->
                Optional.of("assertion failed");
            case "_FortranAStopStatement", "_FortranAStopStatementText", "_FortranAExit" ->
                Optional.of("a STOP statement is reached in a compute region");
            case "_FortranAReportFatalUserError", "__accrun_fortran_error" ->
                Optional.of("stopped in a compute region");
            case "_FortranACopyInAssign", "_FortranACopyOutAssign", "_FortranAShallowCopyDirect" ->
                Optional.of(
                        "an array with gaps is passed to a dummy of explicit shape, which needs a copy; make the dummy assumed-shape");
            case "llvm.trap", "llvm.debugtrap" -> Optional.of("__builtin_trap is called in a compute region");
            default -> Optional.empty();
        };
    }

    static boolean stops(Instruction instruction) {
        return message(instruction.callee()).isPresent();
    }
}
