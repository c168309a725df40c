package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.accrun.frontend.lift.Positions;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;

/**
 * Has host code call {@code __accrun_access(address, bytes, kind, place)} before each load and store, for
 * {@code --check}. {@link PlaceNames} reads the place. This comes before the optimiser, which
 * would move accesses to where the source has none.
 */
public final class ReportedAccesses {
    /** What leaves scalars in registers and each access at a line of the user's own. */
    public static final String PASSES = "strip-nonlinetable-debuginfo,cgscc(inline,function(sroa))";

    public static final String FUNCTION = "__accrun_access";

    /** The values of {@code kind}. */
    public static final int READ = 0;

    public static final int WRITE = 1;

    /** A read of a whole block, which may well take in bytes that were never set. */
    public static final int BULK_READ = 2;

    private static final Pattern SCALAR = Pattern.compile("  (?:\\S+ = (load)|store) .*, align \\d+.*");
    private static final Pattern BULK = Pattern.compile(".* @(llvm\\.mem(?:cpy|move|set)|fwrite|fread|memcmp)[.(].*");

    private final LlvmModule module;
    private final PlaceNames places = new PlaceNames("@__accrun_access.");
    private int products;

    private ReportedAccesses(LlvmModule module) {
        this.module = module;
    }

    public static String insert(LlvmModule module) {
        ReportedAccesses accesses = new ReportedAccesses(module);
        StringBuilder text = new StringBuilder(module.print(accesses::instrument, (_, line) -> line));
        text.append("declare void @" + FUNCTION + "(ptr, i64, i32, ptr) nounwind\n");
        return text + accesses.places.definitions();
    }

    private List<String> instrument(LlvmFunction function) {
        // Sulong keeps a va_list outside native memory, and accrun's own glue touches no user data.
        if (function.name().startsWith("@__accrun")
                || function.body().stream().anyMatch(line -> line.contains("@llvm.va_"))) {
            return function.lines();
        }
        List<String> lines = new ArrayList<>();
        for (String line : function.lines()) {
            Matcher scalar = SCALAR.matcher(line);
            Matcher bulk = BULK.matcher(line);
            if (scalar.matches()
                    && module.instruction(line) instanceof Instruction access
                    && !access.is(Instruction.UNREADABLE)) {
                boolean load = scalar.group(1) != null;
                long bytes = (load ? access.type() : access.operand(0).type()).bytes();
                lines.add(call(pointer(line), "i64 " + bytes, load ? READ : WRITE, access));
            } else if (LlvmFunction.isInstruction(line)
                    && bulk.matches()
                    && module.instruction(line).is("call")) {
                block(
                        bulk.group(1),
                        arguments(line.substring(line.indexOf('(', bulk.end(1)) + 1)),
                        module.instruction(line),
                        lines);
            }
            lines.add(line);
        }
        return lines;
    }

    private void block(String function, List<String> arguments, Instruction at, List<String> lines) {
        if (arguments.size() < 3 || !arguments.get(2).startsWith("i64 ")) {
            return;
        }
        String bytes = arguments.get(2);
        if (function.startsWith("f")) {
            String product = "%__accrun_bytes." + products++;
            lines.add("  " + product + " = mul i64 " + lastWord(arguments.get(1)) + ", " + lastWord(bytes));
            bytes = "i64 " + product;
        } else if (!function.equals("llvm.memset")) {
            lines.add(call(arguments.get(1), bytes, BULK_READ, at));
        }
        lines.add(call(
                arguments.getFirst(),
                bytes,
                function.equals("fwrite") || function.equals("memcmp") ? BULK_READ : WRITE,
                at));
    }

    private String call(String pointer, String bytes, int kind, Instruction at) {
        String place = places.of(Positions.of(at.location()).inUserCode());
        return "  call void @" + FUNCTION + "(" + pointer + ", " + bytes + ", i32 " + kind + ", ptr " + place + ")";
    }

    /** The second operand of a load or store, without the ordering that an atomic one has behind it. */
    private static String pointer(String line) {
        return arguments(line)
                .get(1)
                .replaceFirst("( syncscope\\S+)? (unordered|monotonic|acquire|release|seq_cst)$", "");
    }

    /** The text between the commas that lie in no brackets or quotes, up to a closing bracket that nothing opened. */
    private static List<String> arguments(String text) {
        List<String> arguments = new ArrayList<>();
        int depth = 0;
        int start = 0;
        boolean quoted = false;
        for (int i = 0; i < text.length() && depth >= 0; i++) {
            char letter = text.charAt(i);
            quoted ^= letter == '"';
            depth += quoted ? 0 : "([{<".indexOf(letter) >= 0 ? 1 : ")]}>".indexOf(letter) >= 0 ? -1 : 0;
            if (depth < 0 || (depth == 0 && letter == ',' && !quoted)) {
                arguments.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        return arguments;
    }

    private static String lastWord(String operand) {
        return operand.substring(operand.lastIndexOf(' ') + 1);
    }
}
