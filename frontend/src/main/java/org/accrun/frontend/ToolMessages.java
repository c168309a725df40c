package org.accrun.frontend;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.lift.SourceNames;
import org.jspecify.annotations.Nullable;

/** Turns what clang and LLVM's tools print into diagnostics. */
final class ToolMessages {
    private static final Pattern MESSAGE =
            Pattern.compile("(?:(.+?):(\\d+):(?:(\\d+):)? |[\\w.+-]+: )?(?:fatal )?(error|warning|note): (.*)");
    private static final Pattern DEFINED_TWICE =
            Pattern.compile("Linking globals named '(.*)': symbol multiply defined");

    private ToolMessages() {}

    static List<Diagnostic> parse(String output) {
        Set<Diagnostic> diagnostics = new LinkedHashSet<>();
        for (String line : output.lines().toList()) {
            Matcher message = MESSAGE.matcher(line);
            if (message.matches()) {
                Position position = message.group(1) == null
                        ? Position.UNKNOWN
                        : new Position(message.group(1), number(message.group(2)), number(message.group(3)));
                Diagnostic.Severity severity =
                        Diagnostic.Severity.valueOf(message.group(4).toUpperCase(Locale.ROOT));
                diagnostics.add(new Diagnostic(severity, position, "", inUsersTerms(message.group(5))));
            }
        }
        return List.copyOf(diagnostics);
    }

    /** The rewriter checks types with static assertions and outlines regions with OpenMP, and the user wrote neither. */
    private static String inUsersTerms(String message) {
        return message.replaceFirst("^static assertion failed due to requirement '[^']*__accrun_[^']*': ", "")
                .replaceFirst("^static assertion failed: ", "")
                .replace("OpenMP region", "a compute construct")
                .replace("an OpenMP structured block", "a compute construct");
    }

    static Failure failure(String tool, String output) {
        Matcher twice = DEFINED_TWICE.matcher(output);
        if (twice.find()) {
            return Failure.program(
                    Position.UNKNOWN,
                    "'" + SourceNames.of(twice.group(1))
                            + "' is defined in more than one file; define it in one and declare it in the others");
        }
        List<Diagnostic> diagnostics = parse(output);
        return tool.equals("clang") && diagnostics.stream().anyMatch(d -> d.severity() == Diagnostic.Severity.ERROR)
                ? new Failure(Failure.Kind.PROGRAM, diagnostics)
                : Failure.machine(tool + " failed: " + output.lines().limit(3).collect(Collectors.joining("\n")));
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
