package org.accrun.frontend.host;

import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Spells each byte of a symbol that is not ASCII as {@code $CF}. Sulong decodes the table of all names as UTF-8 and then
 * cuts it at byte offsets, so one Greek letter would shift every name after it.
 */
public final class AsciiSymbols {
    /** Any quoted text, so that the end of a string is not taken for the start of a name. */
    private static final Pattern QUOTED = Pattern.compile("([@$]?)\"[^\"\n]*\"");

    private static final Pattern HIGH_BYTE = Pattern.compile("\\\\([89A-F][0-9A-F])");

    private AsciiSymbols() {}

    /** Renames the globals in the text of a module. */
    public static String rename(String module) {
        return QUOTED.matcher(module)
                .replaceAll(quoted -> Matcher.quoteReplacement(
                        quoted.group(1).isEmpty()
                                ? quoted.group()
                                : HIGH_BYTE.matcher(quoted.group()).replaceAll("\\$$1")));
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
