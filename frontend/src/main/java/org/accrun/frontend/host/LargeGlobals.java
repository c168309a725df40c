package org.accrun.frontend.host;

import java.util.LinkedHashMap;
import java.util.Map;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.lift.SourceNames;
import org.accrun.frontend.llvm.Keywords;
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
    private static final String ALLOCATE = "@__accrun_allocate_global";

    private LargeGlobals() {}

    /** Keeps the optimiser from folding a constructor's stores into a large global. */
    static LlvmGlobal keepZeroed(LlvmGlobal global) {
        Keywords keywords = global.keywords();
        return isLarge(global) && !keywords.has("externally_initialized")
                ? global.with(keywords.with(keywords.words().size() - 1, "externally_initialized"))
                : global;
    }

    private static boolean isLarge(LlvmGlobal global) {
        return global.isWritableHere() && global.isZero() && global.type().bytes() >= LEAST_BYTES;
    }

    public static LlvmModule move(LlvmModule module) {
        Map<String, Long> sizes = movable(module);
        if (sizes.isEmpty()) {
            return module;
        }
        StringBuilder allocations = new StringBuilder();
        int index = 0;
        for (LlvmGlobal global : module.globals()) {
            if (sizes.containsKey(global.name())) {
                allocations.append("  call void " + ALLOCATE + "(ptr " + global.name() + ", i64 "
                        + sizes.get(global.name()) + ", i64 " + offset(index++, global) + ")\n");
            }
        }
        LlvmModule moved = module.mapFunctions(function ->
                        ComputedAddresses.rewrite(function, sizes.keySet(), "%.large", name -> "load ptr, ptr " + name))
                .mapGlobals(global ->
                        sizes.containsKey(global.name()) ? global.defined("internal global ptr null") : global)
                .with("declare void " + ALLOCATE
                        + "(ptr, i64, i64)\ndefine internal void @__accrun_allocate_globals() {\n" + allocations
                        + "  ret void\n}");
        return Constructors.add(moved, 0, "@__accrun_allocate_globals");
    }

    /** Equal elements of arrays that start at one offset in a page would fight for one set of the cache. */
    private static long offset(int index, LlvmGlobal global) {
        return index * Math.max(CACHE_LINE, global.alignment());
    }

    /** One whose address is part of another's value stays where it is. */
    private static Map<String, Long> movable(LlvmModule module) {
        Map<String, Long> sizes = new LinkedHashMap<>();
        for (LlvmGlobal global : module.globals()) {
            if (isLarge(global)) {
                sizes.put(global.name(), global.type().bytes());
            }
        }
        module.globals().forEach(global -> global.targets().forEach(sizes::remove));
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
}
