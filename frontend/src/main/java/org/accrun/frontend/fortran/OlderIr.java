package org.accrun.frontend.fortran;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.mlir.MlirScanner;

/** Respells the LLVM IR of flang, which has LLVM 22, for the LLVM 19 that the rest of accrun uses. */
final class OlderIr {
    private record Rule(String clue, Pattern newer, String older) {
        Rule(String clue, String newer, String older) {
            this(clue, Pattern.compile(newer), older);
        }

        String apply(String line) {
            return line.contains(clue) ? newer.matcher(line).replaceAll(older) : line;
        }
    }

    private static final List<Rule> RULES = List.of(
            // A directive keeps the address of an argument, whatever the standard lets flang assume.
            new Rule("captures(", " captures\\([^)]*\\)", ""),
            new Rule("nocreate", " nocreateundeforpoison", ""),
            new Rule("memory(", ", (errnomem|target_mem\\d): \\w+", ""),
            new Rule(" = alloca ", ", i(64|32) 1, align", ", align"),
            // Only a descriptor is copied with a length of 32 bits.
            new Rule("call void @llvm.memcpy.p0.p0.i32(", "(?<=i32\\(|, )ptr (?!align|@\\S+, i64)", "ptr align 8 "),
            new Rule("@llvm.lifetime.", "^.*@llvm\\.lifetime\\..*", ""),
            // A conversion that overflows has no meaning in Fortran, and neither Sulong nor a device saturates.
            new Rule(".sat.", "call (i\\d+) @llvm\\.(fpto[su]i)\\.sat\\.[\\w.]+\\(([^)]*)\\)", "$2 $3 to $1"),
            new Rule("@llvm.atan2.", "@llvm\\.atan2\\.f64", "@atan2"),
            new Rule("@llvm.atan2.", "@llvm\\.atan2\\.f32", "@atan2f"),
            new Rule("@llvm.atan2.", "@llvm\\.atan2\\.f80", "@atan2l"),
            new Rule(
                    "@llvm.lround.i32",
                    "^(  \\S+) = call i32 @llvm\\.lround\\.i32\\.(f\\d+)\\((\\S+) ([^)]*)\\)(.*)",
                    "$1.round = call $3 @llvm.round.$2($3 $4)$5\n$1 = fptosi $3 $1.round to i32$5"),
            new Rule(".round = ", "%(\\d+)\\.round", "%round.$1"));

    private static final Pattern FILE = Pattern.compile("!DIFile\\(filename: (\"[^\"]*\"), directory: (\"[^\"]*\")");
    private static final Pattern NAMED_CALL = Pattern.compile("@(__accrun_|acc_|mpi_)");

    private static final List<String> ROUNDING =
            List.of("declare float @llvm.round.f32(float)", "declare double @llvm.round.f64(double)");

    private OlderIr() {}

    /** {@code fileNames} gives the user's name for the absolute path of a file. */
    static String of(String newer, UnaryOperator<String> fileNames) {
        String text = new LlvmModule(newer).print(OlderIr::withoutPromises, (_, line) -> line);
        StringBuilder older = new StringBuilder();
        Set<String> declared = new HashSet<>();
        for (String line : Stream.concat(
                        text.lines(), text.contains("@llvm.lround.i32") ? ROUNDING.stream() : Stream.empty())
                .toList()) {
            String changed = line;
            if (line.startsWith("!")) {
                changed = line.contains("!DIFile(")
                        ? FILE.matcher(line).replaceFirst(file -> Matcher.quoteReplacement(file(file, fileNames)))
                        : line;
            } else if (line.startsWith("target triple")) {
                changed = "target triple = \"x86_64-unknown-linux-gnu\"";
            } else if (!line.startsWith("@")) {
                for (Rule rule : RULES) {
                    changed = rule.apply(changed);
                }
            }
            if (!changed.startsWith("declare ")
                    || declared.add(Names.mentions(changed, '@').getFirst().name())) {
                older.append(changed).append('\n');
            }
        }
        return older.toString();
    }

    /** A {@code wait} changes arrays that it is not given, so a procedure with directives cannot promise that only it does. */
    private static List<String> withoutPromises(LlvmFunction function) {
        List<String> lines = new ArrayList<>(function.lines());
        if (function.body().stream().anyMatch(NAMED_CALL.asPredicate())) {
            lines.set(0, lines.getFirst().replace("ptr noalias ", "ptr "));
        }
        return lines;
    }

    private static String file(MatchResult file, UnaryOperator<String> fileNames) {
        String path = Path.of(MlirScanner.unquote(file.group(2)))
                .resolve(MlirScanner.unquote(file.group(1)))
                .toString();
        return "!DIFile(filename: " + MlirScanner.quote(fileNames.apply(path)) + ", directory: \".\"";
    }
}
