package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.accrun.frontend.llvm.Names;

/** Rewrites the instructions that Sulong 25 silently gets wrong. No pass may run afterwards, for it would undo this. */
final class SulongFaults {
    private static final Pattern EXTENSION = Pattern.compile("  (\\S+) = sext i(\\d+) (\\S+) to i(\\d+)(?:,.*)?");
    private static final Pattern DIVISION =
            Pattern.compile("  (\\S+) = (udiv|urem) (?:exact )?i(\\d+) (\\S+), ([^\\s,]+)(, !dbg !\\d+)?.*");

    private static final Pattern ORDER =
            Pattern.compile("  (\\S+) = fcmp (?:\\w+ )*?([ou][lg][te]) x86_fp80 (\\S+), ([^ ,]+)(?:,.*)?");

    private static final Pattern UNSIGNED = Pattern.compile("  (\\S+) = uitofp i64 (\\S+) to (float|double)(?:,.*)?");

    private static final Pattern POWER = Pattern.compile(
            "(  \\S+ = .*call .*@(?:powf?|llvm\\.pow\\.f\\d+)\\()(float|double)(?: noundef)? ([^ ,]+), \\w+(?: noundef)? ([^ )]+)(\\).*)");

    private final List<String> lines = new ArrayList<>();
    private final Set<String> defined = new HashSet<>();

    private SulongFaults() {}

    static List<String> avoid(List<String> function) {
        SulongFaults faults = new SulongFaults();
        Names.mentions(function.getFirst(), '%').forEach(mention -> faults.defined.add(mention.name()));
        function.forEach(faults::add);
        return faults.lines;
    }

    private void add(String line) {
        if (line.startsWith("  %")) {
            defined.add(Names.mentions(line, '%').getFirst().name());
        }
        if (line.startsWith("  ret ")) {
            addReturn(line);
        } else if (line.contains(" = sext ")) {
            addExtension(line);
        } else if (line.contains(" = uitofp i64 ")) {
            addConversion(line);
        } else if (line.contains(" = fcmp ")) {
            addComparison(line);
        } else if (line.contains("@pow") || line.contains("@llvm.pow.")) {
            addPower(line);
        } else if (line.contains(" = udiv ") || line.contains(" = urem ")) {
            addDivision(line);
        } else {
            lines.add(line);
        }
    }

    /** Its {@code pow} is Java's, for which 1 to a NaN and ±1 to an infinity are NaN. In C they are 1, as is the 0th power. */
    private void addPower(String line) {
        Matcher power = POWER.matcher(line);
        if (!power.matches()) {
            lines.add(line);
            return;
        }
        String name = "%.power" + lines.size();
        String base = power.group(2) + " " + power.group(3);
        String exponent = power.group(2) + " " + power.group(4);
        lines.add("  " + name + ".one = fcmp oeq " + base + ", 1.0");
        lines.add("  " + name + ".minus = fcmp oeq " + base + ", -1.0");
        lines.add("  " + name + ".above = fcmp oeq " + exponent + ", 0x7FF0000000000000");
        lines.add("  " + name + ".below = fcmp oeq " + exponent + ", 0xFFF0000000000000");
        lines.add("  " + name + ".endless = or i1 " + name + ".above, " + name + ".below");
        lines.add("  " + name + ".unit = select i1 " + name + ".minus, i1 " + name + ".endless, i1 " + name + ".one");
        lines.add("  " + name + " = select i1 " + name + ".unit, " + power.group(2) + " 0.0, " + exponent);
        lines.add(power.group(1) + base + ", " + power.group(2) + " " + name + power.group(5));
    }

    /** It reads an unsigned divisor of more than 64 bits as signed, so one with its top bit set, which fits at most once, is taken apart. */
    private void addDivision(String line) {
        Matcher division = DIVISION.matcher(line);
        if (!division.matches() || Integer.parseInt(division.group(3)) <= 64) {
            lines.add(line);
            return;
        }
        String type = " i" + division.group(3) + " ";
        String name = "%.divided" + lines.size();
        String operands = type + division.group(4) + ", " + division.group(5);
        lines.add(
                "  " + name + " = " + division.group(2) + operands + Objects.requireNonNullElse(division.group(6), ""));
        lines.add("  " + name + ".huge = icmp slt" + type + division.group(5) + ", 0");
        lines.add("  " + name + ".fits = icmp uge" + operands);
        if (division.group(2).equals("udiv")) {
            lines.add("  " + name + ".once = zext i1 " + name + ".fits to" + type);
        } else {
            lines.add("  " + name + ".less = sub" + operands);
            lines.add("  " + name + ".once = select i1 " + name + ".fits," + type + name + ".less," + type
                    + division.group(4));
        }
        lines.add("  " + division.group(1) + " = select i1 " + name + ".huge," + type + name + ".once," + type + name);
    }

    /** Its reader takes {@code ret %v} for {@code ret void} when {@code %v} is the first value defined after it. */
    private void addReturn(String line) {
        String operand = line.substring("  ret ".length()).split(", !", -1)[0];
        int value = operand.lastIndexOf(" %") + 1;
        if (value == 0 || operand.endsWith("}") || defined.contains(operand.substring(value))) {
            lines.add(line);
            return;
        }
        String copy = "%.returned" + lines.size();
        lines.add("  " + copy + " = freeze " + operand);
        lines.add("  ret " + operand.substring(0, value) + copy);
    }

    /** It orders two negative long doubles by their magnitudes, so their difference is compared with zero. */
    private void addComparison(String line) {
        Matcher order = ORDER.matcher(line);
        if (!order.matches()) {
            lines.add(line);
            return;
        }
        String name = "%.ordered" + lines.size();
        String operands = "x86_fp80 " + order.group(3) + ", " + order.group(4);
        String zero = "0xK00000000000000000000";
        lines.add("  " + name + ".equal = fcmp oeq " + operands);
        lines.add("  " + name + ".apart = fsub " + operands);
        lines.add("  " + name + " = select i1 " + name + ".equal, x86_fp80 " + zero + ", x86_fp80 " + name + ".apart");
        lines.add("  " + order.group(1) + " = fcmp " + order.group(2) + " x86_fp80 " + name + ", " + zero);
    }

    /** It rounds an integer from 2^63 up twice. Half of it is converted instead, with a last bit that stands for the lost one. */
    private void addConversion(String line) {
        Matcher conversion = UNSIGNED.matcher(line);
        if (!conversion.matches()) {
            lines.add(line);
            return;
        }
        String name = "%.unsigned" + lines.size();
        String value = conversion.group(2);
        String type = conversion.group(3);
        lines.add("  " + name + ".top = lshr i64 " + value + ", 63");
        lines.add("  " + name + ".half = lshr i64 " + value + ", " + name + ".top");
        lines.add("  " + name + ".lost = and i64 " + value + ", " + name + ".top");
        lines.add("  " + name + ".bits = or i64 " + name + ".half, " + name + ".lost");
        lines.add("  " + name + ".real = sitofp i64 " + name + ".bits to " + type);
        lines.add("  " + name + ".times = add i64 " + name + ".top, 1");
        lines.add("  " + name + ".factor = sitofp i64 " + name + ".times to " + type);
        lines.add("  " + conversion.group(1) + " = fmul " + type + " " + name + ".real, " + name + ".factor");
    }

    /** It loses the sign when it extends to more than 64 bits. */
    private void addExtension(String line) {
        Matcher sext = EXTENSION.matcher(line);
        if (!sext.matches() || Integer.parseInt(sext.group(4)) <= 64) {
            lines.add(line);
            return;
        }
        String type = " i" + sext.group(4) + " ";
        String name = "%.extended" + lines.size();
        int spare = Integer.parseInt(sext.group(4)) - Integer.parseInt(sext.group(2));
        lines.add("  " + name + " = zext i" + sext.group(2) + " " + sext.group(3) + " to" + type);
        lines.add("  " + name + ".high = shl" + type + name + ", " + spare);
        lines.add("  " + sext.group(1) + " = ashr" + type + name + ".high, " + spare);
    }
}
