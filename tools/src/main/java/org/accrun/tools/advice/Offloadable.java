package org.accrun.tools.advice;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.tools.source.Sources;

/** Tells from its text whether host code would do the same in a region. */
final class Offloadable {
    /** In C, some of these are names like any other. */
    private static final Pattern HOST_ONLY =
            Pattern.compile("\\b(new|delete|throw|try|asm|volatile|static|cout|cerr|cin)\\b(?!\\s*[\\[=,;)])");

    private static final Pattern HOST_ONLY_FORTRAN =
            Pattern.compile("(?m)(?:^|\\))\\s*(print|write|read|open|close|stop|allocate|deallocate|save)\\b(?!\\s*=)");
    private static final Pattern PLAIN = Pattern.compile("f?m(in|ax)f?|l{0,2}abs");

    private final Sources sources;
    private final Set<String> followed = new HashSet<>();
    private final List<String> obstacles = new ArrayList<>();
    private boolean hasDirectives;

    Offloadable(Sources sources, HostText loop) {
        this.sources = sources;
        if (loop.canBeLeft()) {
            obstacles.add("can be left by a jump");
        }
        read(loop);
    }

    /** Whether it holds a directive, or calls a function that does. */
    boolean hasDirectives() {
        return hasDirectives;
    }

    /** What keeps it on the host, as the rest of a sentence that starts with "it". */
    Optional<String> obstacle() {
        return obstacles.stream().findFirst();
    }

    private void read(HostText code) {
        (code.isFortran() ? HOST_ONLY_FORTRAN : HOST_ONLY)
                .matcher(code.text())
                .results()
                .forEach(word -> obstacles.add("uses `" + word.group(1) + "`"));
        int last = code.at(code.text().length()).line();
        hasDirectives |= code.file().statements().stream()
                .anyMatch(other -> !other.isLoop()
                        && !other.text().startsWith("acc routine")
                        && code.first() <= other.line()
                        && other.line() <= last);
        for (MatchResult call : code.calls()) {
            String name = HostText.called(call);
            if (followed.add(name)) {
                HostText.callee(sources, name)
                        .map(HostText.Callee::body)
                        .or(() -> macro(code, name))
                        .ifPresentOrElse(this::read, () -> {
                            if (code.isFortran() ? code.callsSubroutine(call) : !isArithmetic(name)) {
                                obstacles.add("calls `" + name + "`");
                            }
                        });
            }
        }
    }

    private static Optional<HostText> macro(HostText code, String name) {
        Pattern define = Pattern.compile("\\s*#\\s*define\\s+" + name + "\\([^)]*\\)(.*[^\\\\])");
        return code.file().lines().stream()
                .map(define::matcher)
                .filter(Matcher::matches)
                .map(found -> new HostText(code.file(), 0, found.group(1)))
                .findFirst();
    }

    private static boolean isArithmetic(String name) {
        return PLAIN.matcher(name).matches()
                || Stream.of(MathFunction.values()).anyMatch(function -> name.matches("(?i)" + function.name() + "f?"));
    }
}
