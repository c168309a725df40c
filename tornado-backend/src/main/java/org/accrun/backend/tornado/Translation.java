package org.accrun.backend.tornado;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Proofreads the OpenCL C that TornadoVM's compiler makes of our bytecode. Graal reshapes a kernel before TornadoVM
 * writes it, so some of its faults cannot be told from the kernel that went in, only from the text that came out.
 */
final class Translation {
    private static final Pattern UNSIGNED_LONG = Pattern.compile("\\bulong\\b");
    private static final Pattern FLOAT_THROUGH_INTEGER =
            Pattern.compile("(\\b[df]_\\d+ +=  )\\(long\\) (context\\d+;)");

    /** A NaN, which OpenCL spells otherwise, an infinity of the wrong type, and other values that would stay unsigned. */
    private static final Pattern MISTAKE =
            Pattern.compile("\\b(NaN|uint\\b|ushort\\b)|/ 0\\.0F|(?<!& 4294967295)UL\\b");

    private static final Pattern ASSIGNMENT = Pattern.compile("([a-z]+_\\d+) += +(.*);");

    /** For each open brace, what has been assigned directly inside it, and what in braces that have closed there. */
    private record Scope(Set<String> own, Set<String> inner) {
        Scope() {
            this(new HashSet<>(), new HashSet<>());
        }
    }

    private final Deque<Scope> scopes = new ArrayDeque<>(List.of(new Scope()));
    private final Map<String, Set<String>> valuesOf = new HashMap<>();

    /** Loop variables that already hold their value for the next iteration. */
    private final Set<String> advanced = new HashSet<>();

    private Translation() {}

    /**
     * Returns the text with two slips put right, or nothing if it has a fault. The slips: a long that was widened from a
     * number that is not negative stays unsigned through a later subtraction, and a float parameter is cut to an integer.
     */
    static Optional<String> proofread(String text) {
        String signed = UNSIGNED_LONG.matcher(text).replaceAll("long");
        String mended = FLOAT_THROUGH_INTEGER.matcher(signed).replaceAll("$1$2");
        String body = mended.substring(mended.indexOf('{'));
        Translation reader = new Translation();
        boolean sound =
                !MISTAKE.matcher(body).find() && body.lines().map(String::strip).allMatch(reader::isSound);
        return sound ? Optional.of(mended) : Optional.empty();
    }

    private boolean isSound(String line) {
        if (line.startsWith("{")) {
            scopes.push(new Scope());
        } else if (line.startsWith("}")) {
            return closes();
        }
        Matcher assignment = ASSIGNMENT.matcher(line);
        return !assignment.matches() || assigns(assignment.group(1), assignment.group(2));
    }

    private boolean closes() {
        Scope closed = scopes.pop();
        advanced.clear();
        if (scopes.isEmpty()) {
            return false;
        }
        scopes.getFirst().inner().addAll(closed.own());
        scopes.getFirst().inner().addAll(closed.inner());
        return true;
    }

    /**
     * The text is in single-assignment form but for the copies at the end of a branch or of a loop's body. TornadoVM may
     * write those of a branch once more behind it. And it writes those of a loop one after another, though they are meant
     * to happen at once, so one may read a variable that has already moved on.
     */
    private boolean assigns(String target, String value) {
        Scope scope = scopes.getFirst();
        Set<String> values = valuesOf.computeIfAbsent(target, _ -> new HashSet<>());
        boolean firstHere = scope.own().add(target);
        boolean assignedOutside = firstHere && !values.isEmpty();
        values.add(value);
        if (scope.inner().contains(target)) {
            return values.size() == 1;
        }
        boolean stale = advanced.contains(value);
        if (assignedOutside) {
            advanced.add(target);
        }
        return !stale;
    }
}
