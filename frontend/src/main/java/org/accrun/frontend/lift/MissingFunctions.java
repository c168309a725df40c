package org.accrun.frontend.lift;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.accrun.frontend.llvm.Names;

/** Tells of a function that no device has by what the user wrote, which a compiler may have turned into its call. */
final class MissingFunctions {
    private static final String FLANG = "_FortranA";

    /** By how the name in flang's library begins; the first that fits. The rest are named after their intrinsics. */
    private static final List<Map.Entry<String, String>> FORTRAN = List.of(
            Map.entry("io", "input or output other than `print *`"),
            Map.entry("PointerIsAssociatedWith", "`associated` with a target"),
            Map.entry("Pointer", "this use of a pointer"),
            Map.entry("Allocatable", "this use of an allocatable"),
            Map.entry("Assign", "an assignment that allocates, or that calls a procedure"),
            Map.entry("CreateValueStack", "this form of `forall` or `where`"),
            Map.entry("CreateDescriptorStack", "this form of `forall` or `where`"),
            Map.entry("InitArrayConstructor", "an array constructor of varying length"),
            Map.entry("Initialize", "a local variable of this derived type"),
            Map.entry("Destroy", "a local variable of this derived type"),
            Map.entry("ClassIs", "`select type`"),
            Map.entry("MapException", "an intrinsic that signals IEEE exceptions"),
            Map.entry("RRSpacing", "`rrspacing`"),
            Map.entry("BesselJn", "`bessel_jn` for several orders"),
            Map.entry("BesselYn", "`bessel_yn` for several orders"),
            Map.entry("Norm2Dim", "`norm2` with `dim`"),
            Map.entry("Reduce", "`reduce`"));

    private MissingFunctions() {}

    static Unliftable refusal(String function) {
        return new Unliftable(describe(function));
    }

    private static String describe(String function) {
        if ((function.startsWith("__kmpc_") && !function.equals(Names.plain(RegionSite.FORK)))
                || function.equals("__accrun_next_team")) {
            return "an OpenMP directive";
        } else if (function.equals(Names.plain(RegionSite.FORK)) || function.startsWith("__accrun_")) {
            return "a compute construct or a data directive";
        } else if (function.startsWith(FLANG)) {
            return inFortran(function.substring(FLANG.length()));
        } else if (function.startsWith("__atomic_")) {
            return "an atomic operation on more than 8 bytes";
        } else if (function.startsWith("llvm.threadlocal")) {
            return "a thread-local variable";
        } else if (function.startsWith("__cxa_guard")) {
            return "the initialisation of a static local variable";
        }
        return "the function '" + SourceNames.of(function) + "'";
    }

    private static String inFortran(String entry) {
        String intrinsic = entry.replaceFirst("(Integer|Real|Complex|Character|Logical|Dim|_?\\d+)+$", "")
                .replaceAll("(?<=.)(?=[A-Z])", "_")
                .toLowerCase(Locale.ROOT);
        return FORTRAN.stream()
                .filter(known -> entry.startsWith(known.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("this use of `" + intrinsic + "`");
    }
}
