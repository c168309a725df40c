package org.accrun.frontend.toolchain;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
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

    private static final Pattern NO_ROOM = Pattern.compile("No space left on device|Disk quota exceeded");
    private static final int KILLED_BY_FILE_LIMIT = 128 + 25;
    private static final String CONTINUED_COMMENT = "multi-line // comment";

    private ToolMessages() {}

    static List<Diagnostic> parse(String output) {
        Set<Diagnostic> diagnostics = new LinkedHashSet<>();
        for (String line : output.lines().toList()) {
            Matcher message = MESSAGE.matcher(line);
            if (message.matches() && !isHarmless(message.group(5))) {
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

    /** Of what -Wcomment finds, only a comment that goes on in the next line changes what a program does. */
    private static boolean isHarmless(String message) {
        return message.endsWith("[-Wcomment]") && !message.startsWith(CONTINUED_COMMENT);
    }

    /** The rewriter checks types with static assertions and outlines regions with OpenMP, and the user wrote neither. */
    private static String inUsersTerms(String message) {
        if (message.startsWith(CONTINUED_COMMENT)) {
            return "this comment ends in a backslash, so the next line is a comment too; in Shift JIS, GBK and Big5"
                    + " that byte can be half of a character, and then the file must be saved as UTF-8";
        }
        return message.replace("but encoding is not supported", "which clang cannot read; save it as UTF-8")
                .replaceFirst("^static assertion failed due to requirement '[^']*__accrun_[^']*': ", "")
                .replaceFirst("^static assertion failed: ", "")
                .replace("OpenMP region", "a compute construct")
                .replace("an OpenMP structured block", "a compute construct");
    }

    /** Why a tool that ended with {@code status} could not write its output, if that is what stopped it. */
    static Optional<String> lackOfRoom(String output, int status) {
        return status == KILLED_BY_FILE_LIMIT
                ? Optional.of("File too large for `ulimit -f`")
                : NO_ROOM.matcher(output).results().map(MatchResult::group).findFirst();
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
