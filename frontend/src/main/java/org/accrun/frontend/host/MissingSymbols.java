package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.lift.Positions;
import org.accrun.frontend.lift.SourceNames;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.sysroot.Sysroot;

/** Refuses, before it runs, a program that uses a function or variable that nothing defines or that Sulong cannot run. */
public final class MissingSymbols {
    private static final Set<String> NON_LOCAL_JUMPS = Set.of(
            "longjmp", "_longjmp", "siglongjmp", "__longjmp_chk", "swapcontext", "setcontext", "llvm.eh.sjlj.longjmp");

    /** What the runtime, Sulong or libc++ supplies, as far as a name can tell. */
    private static final List<String> SUPPLIED_PREFIXES = List.of(
            "llvm.",
            "acc_",
            "polyglot_",
            "__",
            "_Unwind_",
            "atexit",
            "at_quick_exit",
            "pthread_atfork",
            "_ZS",
            "_ZNS",
            "_ZNKS",
            "_ZNOS",
            "_ZNRS",
            "_ZT",
            "_Zn",
            "_Zd");

    private MissingSymbols() {}

    /** {@code elsewhere} tells the names that a library may define. */
    public static void check(LlvmModule module, LlvmModule hostLibrary, Predicate<String> elsewhere) {
        Map<String, String> problems = new LinkedHashMap<>();
        Stream.concat(
                        module.functions().stream().filter(f -> !f.isDefined()).map(LlvmFunction::name),
                        module.globals().stream()
                                .filter(g -> g.keywords().has("external"))
                                .map(LlvmGlobal::name))
                .forEach(name -> {
                    String plain = Names.plain(name);
                    if (NON_LOCAL_JUMPS.contains(plain)) {
                        problems.put(
                                name, "'" + plain + "' is not supported; return a status, or throw a C++ exception");
                    } else if (plain.equals("llvm.init.trampoline")) {
                        problems.put(
                                name,
                                "an internal procedure that uses its host's variables can be passed as an argument only in a program from `accrun fc`");
                    } else if (plain.startsWith("__kmpc_") || plain.startsWith("__tgt_")) {
                        problems.put(
                                name,
                                "this directive goes beyond OpenMP 4.5 for the host; build with `accrun cc -fopenmp`");
                    } else if (!elsewhere.test(plain)
                            && !hostLibrary.defines(name)
                            && !isWeak(module, name)
                            && !isSupplied(plain)) {
                        problems.put(name, undefined(plain));
                    }
                });
        List<Diagnostic> errors = new ArrayList<>();
        problems.forEach((name, message) -> errors.add(Diagnostic.error(firstUse(module, name), message)));
        if (!errors.isEmpty()) {
            throw new Failure(Failure.Kind.PROGRAM, errors);
        }
    }

    /** The message for a symbol that nothing defines. */
    public static String undefined(String name) {
        return "undefined reference to '" + SourceNames.of(name)
                + "'; add the file that defines it, or its library with -l";
    }

    private static boolean isWeak(LlvmModule module, String name) {
        return module.function(name)
                .filter(function -> function.keywords().has("extern_weak"))
                .isPresent();
    }

    private static boolean isSupplied(String name) {
        return SUPPLIED_PREFIXES.stream().anyMatch(name::startsWith) || Sysroot.defines(name);
    }

    private static Position firstUse(LlvmModule module, String name) {
        for (LlvmFunction function : module.functions()) {
            if (function.refersTo(name::equals)) {
                Instruction use = function.instructions()
                        .filter(each -> each.references().stream()
                                .anyMatch(r -> r.name().equals(name)))
                        .findFirst()
                        .orElseThrow();
                Position position = Positions.of(use.location());
                return position.line() > 0 ? position.inUserCode() : Positions.of(function.subprogram());
            }
        }
        return Position.UNKNOWN;
    }
}
