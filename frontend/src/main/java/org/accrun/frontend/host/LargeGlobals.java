package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.lift.SourceNames;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;

/**
 * Gives each large zeroed global an allocation of its own, because Sulong passes a global's bytes through the Java heap
 * and refuses those above 2 GB. A function loads the address once, on entry. This runs after the optimiser, which
 * therefore still knows that two such arrays do not overlap.
 */
public final class LargeGlobals {
    private static final long LEAST_BYTES = 1 << 20;
    private static final long CACHE_LINE = 64;
    private static final Pattern ALIGNMENT = Pattern.compile(", align (\\d+)");
    private static final String ALLOCATE = "@__accrun_allocate_global";

    private LargeGlobals() {}

    /** Gives a global's line for the optimiser, which is kept from folding a constructor's stores into a large one. */
    static String keepZeroed(LlvmGlobal global, String line) {
        int keyword = line.indexOf(" global ", global.name().length());
        return isLarge(global) && !global.modifiers().contains("externally_initialized")
                ? line.substring(0, keyword) + " externally_initialized" + line.substring(keyword)
                : line;
    }

    private static boolean isLarge(LlvmGlobal global) {
        return global.isWritableHere()
                && global.initializer().equals("zeroinitializer")
                && global.type().bytes() >= LEAST_BYTES;
    }

    public static LlvmModule move(LlvmModule module) {
        Map<String, Long> sizes = movable(module);
        if (sizes.isEmpty()) {
            return module;
        }
        List<String> allocations = new ArrayList<>();
        StringBuilder text = new StringBuilder(module.print(
                function -> new ComputedAddresses(sizes.keySet(), "%.large", name -> "load ptr, ptr " + name)
                        .rewrite(function),
                (global, line) -> {
                    if (!sizes.containsKey(global.name())) {
                        return Constructors.withoutTable(global, line);
                    }
                    allocations.add("  call void " + ALLOCATE + "(ptr " + global.name() + ", i64 "
                            + sizes.get(global.name()) + ", i64 " + offset(allocations.size(), line) + ")\n");
                    return global.name() + " = internal global ptr null";
                }));
        text.append(Constructors.table(module, 0, "@__accrun_allocate_globals"))
                .append("declare void " + ALLOCATE + "(ptr, i64, i64)\n")
                .append("define internal void @__accrun_allocate_globals() {\n");
        allocations.forEach(text::append);
        return new LlvmModule(text.append("  ret void\n}\n").toString());
    }

    /** Equal elements of arrays that start at one offset in a page would fight for one set of the cache. */
    private static long offset(int index, String definition) {
        Matcher alignment = ALIGNMENT.matcher(definition);
        return index * Math.max(CACHE_LINE, alignment.find() ? Long.parseLong(alignment.group(1)) : 0);
    }

    /** One whose address is part of a constant that no instruction can compute stays where it is. */
    private static Map<String, Long> movable(LlvmModule module) {
        Map<String, Long> sizes = new LinkedHashMap<>();
        for (LlvmGlobal global : module.globals()) {
            if (isLarge(global)) {
                sizes.put(global.name(), global.type().bytes());
            }
        }
        Stream.concat(
                        module.globals().stream().map(LlvmGlobal::initializer),
                        module.functions().stream()
                                .flatMap(function -> function.body().stream())
                                .filter(LargeGlobals::hasConstantAggregate))
                .forEach(text -> Names.mentions(text, '@').forEach(mention -> sizes.remove(mention.name())));
        for (LlvmGlobal global : module.globals()) {
            if (global.type().bytes() > Integer.MAX_VALUE && !sizes.containsKey(global.name())) {
                throw Failure.program(
                        Position.UNKNOWN,
                        "'" + SourceNames.of(Names.plain(global.name()))
                                + "' is larger than 2 GB, so it can neither have an initialiser"
                                + " nor appear in one; make those assignments in main");
            }
        }
        return sizes;
    }

    private static boolean hasConstantAggregate(String line) {
        return line.contains("} { ") || line.contains("> <") || line.contains("] [");
    }
}
