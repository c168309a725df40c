package org.accrun.frontend.host;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sulong cannot convert between 128-bit integers and floating point, so the host library does, on their two halves. */
final class WideConversions {
    private static final Pattern TO_REAL =
            Pattern.compile("  (\\S+) = ([su])itofp (?:nneg )?i128 (\\S+) to (float|double|x86_fp80)(?:,.*)?");
    private static final Pattern TO_INTEGER =
            Pattern.compile("  (\\S+) = fpto[su]i (float|double|x86_fp80) (\\S+) to i128(?:,.*)?");

    private WideConversions() {}

    /** The lines that stand for a line. {@code name} is unused in its function, and {@code declarations} gains what they call. */
    static List<String> rewrite(String line, String name, Set<String> declarations) {
        if (!line.contains(" i128")) {
            return List.of(line);
        }
        Matcher real = TO_REAL.matcher(line);
        if (real.matches()) {
            String callee = real.group(4) + " @__accrun_wide_to_" + real.group(4);
            declarations.add("declare " + callee + "(i64, i64, i32)");
            return List.of(
                    "  " + name + ".low = trunc i128 " + real.group(3) + " to i64",
                    "  " + name + ".top = lshr i128 " + real.group(3) + ", 64",
                    "  " + name + ".high = trunc i128 " + name + ".top to i64",
                    "  " + real.group(1) + " = call " + callee + "(i64 " + name + ".low, i64 " + name + ".high, i32 "
                            + (real.group(2).equals("s") ? 1 : 0) + ")");
        }
        Matcher integer = TO_INTEGER.matcher(line);
        if (!integer.matches()) {
            return List.of(line);
        }
        String callee = "i64 @__accrun_half_of_" + integer.group(2) + "(" + integer.group(2);
        declarations.add("declare " + callee + ", i32)");
        return List.of(
                "  " + name + ".low = call " + callee + " " + integer.group(3) + ", i32 0)",
                "  " + name + ".high = call " + callee + " " + integer.group(3) + ", i32 1)",
                "  " + name + ".bottom = zext i64 " + name + ".low to i128",
                "  " + name + ".wide = zext i64 " + name + ".high to i128",
                "  " + name + ".top = shl i128 " + name + ".wide, 64",
                "  " + integer.group(1) + " = or i128 " + name + ".top, " + name + ".bottom");
    }
}
