package org.accrun.runtime.execution;

/**
 * A function of the runtime that host code calls by its C name.
 *
 * @param signature the result and then each parameter, a letter each: {@code v} void, {@code i} a 32-bit integer,
 *     {@code l} a 64-bit integer, {@code p} a native pointer, {@code d} (a result only) a double, as its raw bits
 */
public record EntryPoint(String name, String signature, Body body) {
    /** The code behind an entry point. Parameters that it does not have are 0. */
    @FunctionalInterface
    public interface Body {
        long call(long a, long b, long c, long d, long e, long f);
    }
}
