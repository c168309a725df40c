package org.accrun.frontend.host;

import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;

/**
 * Spells each byte of a symbol that is not ASCII as {@code $CF}. Sulong decodes the table of all names as UTF-8 and then
 * cuts it at byte offsets, so one Greek letter would shift every name after it.
 */
public final class AsciiSymbols {
    private AsciiSymbols() {}

    public static LlvmModule rename(LlvmModule module) {
        return module.renamed(module.names()
                .filter(name -> !of(Names.plain(name)).equals(Names.plain(name)))
                .collect(Collectors.toMap(name -> name, name -> name.charAt(0) + Names.quote(of(Names.plain(name))))));
    }

    /** What {@link #rename} makes of one symbol. */
    public static String of(String symbol) {
        StringBuilder spelled = new StringBuilder();
        for (byte b : symbol.getBytes(StandardCharsets.UTF_8)) {
            spelled.append(b < 0 ? "$%02X".formatted(b) : Character.toString(b));
        }
        return spelled.toString();
    }
}
