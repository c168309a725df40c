package org.accrun.compiler.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All the device code of a program, as it is stored: lifted, and not yet analysed.
 *
 * @param regions a launch names one by its index here
 * @param functions all that the regions may call, directly or through a pointer
 * @param symbols the globals that regions and functions use, and the functions that a pointer may lead to; the host
 *     code gives the runtime their addresses in this order
 */
public record Program(List<Region> regions, List<Function> functions, List<HostSymbol> symbols) {
    public static final Program EMPTY = new Program(List.of(), List.of(), List.of());

    /**
     * Something with an address in the host program, which {@link Expr.Symbol} names.
     *
     * @param variable null for a function
     * @param contents the bytes of a small constant, in hexadecimal; else empty
     */
    public record HostSymbol(String name, @Nullable HostVariable variable, String contents) {
        public HostSymbol(String name, @Nullable HostVariable variable) {
            this(name, variable, "");
        }
    }
}
