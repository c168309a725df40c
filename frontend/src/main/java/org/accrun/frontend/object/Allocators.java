package org.accrun.frontend.object;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.accrun.frontend.llvm.Header;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;

/**
 * Has a native file call the allocators and clocks of {@code start.c}. The blocks that libstdc++ changes or frees by itself are
 * left out, so that their data is always copied at once: the characters of a string, and the nodes of a map or a list.
 */
final class Allocators {
    /** By their types, since a program may have a {@code times} or a {@code getline} of its own. */
    private static final Map<String, List<String>> TRACKED = Map.ofEntries(
            Map.entry("[ptr, i64]", List.of("malloc", "valloc")),
            Map.entry("[ptr, i64, i64]", List.of("calloc", "aligned_alloc", "memalign")),
            Map.entry("[ptr, ptr, i64]", List.of("realloc", "strndup")),
            Map.entry("[void, ptr]", List.of("free")),
            Map.entry("[i32, ptr, i64, i64]", List.of("posix_memalign")),
            Map.entry("[ptr, ptr]", List.of("strdup")),
            Map.entry("[i64, ptr, ptr, i32, ptr]", List.of("getdelim")),
            Map.entry("[i64, ptr, ptr, ptr]", List.of("getline")),
            Map.entry("[ptr, ptr, i64, i32, i32, i32, i64]", List.of("mmap")),
            Map.entry("[i32, ptr, i64]", List.of("munmap")),
            Map.entry("[i64]", List.of("clock")),
            Map.entry("[i64, ptr]", List.of("times")),
            Map.entry("[i32, i32, ptr]", List.of("getrusage", "clock_gettime")));

    private static final String NEW = "@_Znwm";
    private static final String UNWATCHED = "@__accrun_unwatched_new";
    private static final Pattern OF_NODES = Pattern.compile(
            "@_ZN(St15__new_allocator|9__gnu_cxx13new_allocator)ISt\\d+_(Rb_tree|List)_node.*8allocate");
    private static final Pattern OF_STRINGS = Pattern.compile("@_ZNSt7__cxx1112basic_string.*9_M_createE");

    private Allocators() {}

    /** A string's allocator is any vector's too, so its caller must stay apart. */
    static LlvmModule beforeOptimising(LlvmModule module) {
        return module.mapFunctions(function -> {
                    if (function.isDefined()
                            && OF_STRINGS.matcher(function.name()).lookingAt()) {
                        Header header = function.header();
                        return function.with(
                                header.withAttributes(header.attributes().with("noinline")));
                    }
                    return unwatched(function, OF_NODES);
                })
                .with("declare noalias nonnull ptr " + UNWATCHED + "(i64)");
    }

    static LlvmModule beforeChecking(LlvmModule module) {
        return module.mapFunctions(function -> unwatched(function, OF_STRINGS));
    }

    private static LlvmFunction unwatched(LlvmFunction function, Pattern names) {
        return names.matcher(function.name()).lookingAt() ? function.redirected(Map.of(NEW, UNWATCHED)) : function;
    }

    /** A checked module as it is compiled. */
    static LlvmModule apply(LlvmModule checked) {
        Map<String, String> renamed = new HashMap<>(Map.of(UNWATCHED, NEW));
        TRACKED.forEach((type, names) -> names.stream()
                .filter(name -> checked.function("@" + name)
                        .filter(function -> !function.isDefined()
                                && function.signature().types().toString().equals(type))
                        .isPresent())
                .forEach(name -> renamed.put("@" + name, "@__accrun_tracked_" + name)));
        return checked.renamed(renamed);
    }
}
