package org.accrun.language.bytecode;

import java.lang.invoke.MethodHandle;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The methods behind the function pointers that one call has seen. A function with no method has null. */
final class IndirectTargets implements LongFunction<@Nullable MethodHandle> {
    private record Target(long address, @Nullable MethodHandle method) {}

    private static final int SLOTS = 64;

    private final LongFunction<@Nullable MethodHandle> finder;
    private final Map<Long, Target> all = new ConcurrentHashMap<>();
    private final @Nullable Target[] recent = new Target[SLOTS];

    IndirectTargets(LongFunction<@Nullable MethodHandle> finder) {
        this.finder = finder;
    }

    @Override
    public @Nullable MethodHandle apply(long address) {
        int slot = (int) (address >> 4) & (SLOTS - 1);
        Target target = recent[slot];
        if (target == null || target.address() != address) {
            target = all.computeIfAbsent(address, key -> new Target(key, finder.apply(key)));
            recent[slot] = target;
        }
        return target.method();
    }
}
