package org.accrun.backend.tornado;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Proofreads the C that TornadoVM's compiler makes of a {@link KernelMethod}, and puts the text of each intrinsic in place
 * of its call. The calls are numbered, so they also show whether branches and loops came out as they went in.
 */
final class Translation {
    private static final Pattern CALL = Pattern.compile("(?:(\\w+) += +)?" + KernelMethod.CLASS.displayName() + "_"
            + KernelMethod.INTRINSIC + "\\((?:_\\w+, )*(\\d+)(?:, (.*))?\\);");
    private static final Pattern ASSIGNMENT = Pattern.compile("([a-z]+_\\d+) += +(.*);");

    /** A long that was widened from a number that is not negative would stay unsigned through a later subtraction. */
    private static final Pattern UNSIGNED_LONG = Pattern.compile("\\b(?:ulong|unsigned long long)\\b");

    /** In CUDA, a {@code long} is not the type of the variables, and {@code min} does not take one of each. */
    private static final Pattern LONG_CONSTANT = Pattern.compile("\\b\\d+L\\b");

    /** Constants that C lacks, values that would stay unsigned, and jumps that the method does not have. */
    private static final Pattern MISTAKE = Pattern.compile("\\b(NaN|Infinity|uint\\b|ushort\\b|unsigned\\b"
            + "|goto|continue\\b|9223372036854775808)|/ 0\\.0F|(?<!& 4294967295)UL\\b");

    /** An open brace. */
    private static final class Scope {
        /** Where a pragma goes, if this is the body of a loop. */
        final int loopStart;

        final Set<String> assignedInside = new HashSet<>();
        final Set<String> assignedHere = new HashSet<>();
        int firstCall = Intrinsics.TOP;

        Scope(int loopStart) {
            this.loopStart = loopStart;
        }
    }

    private static final int NO_LOOP = -1;

    private final List<Intrinsics.Call> calls;
    private final Deque<Scope> scopes = new ArrayDeque<>(List.of(new Scope(NO_LOOP)));

    /** The first call of each scope. The other bodies lie in the one around them, since their condition was constant. */
    private final Set<Integer> braced = new HashSet<>(Set.of(Intrinsics.TOP));

    private final Map<String, Set<String>> valuesOf = new HashMap<>();
    private final StringBuilder text = new StringBuilder();
    private int loopStart = NO_LOOP;

    private Translation(List<Intrinsics.Call> calls) {
        this.calls = calls;
    }

    static long callsIn(String translation) {
        return CALL.matcher(translation).results().count();
    }

    /** The statements of the translated function. */
    static String link(String translation, List<Intrinsics.Call> calls) {
        String body = UNSIGNED_LONG
                .matcher(translation.substring(translation.indexOf('{') + 1, translation.lastIndexOf('}')))
                .replaceAll("i64");
        List<String> lines = LONG_CONSTANT
                .matcher(body)
                .replaceAll("(i64)$0")
                .lines()
                .map(line -> line.replaceFirst("//.*", "").strip())
                .filter(line -> !line.isEmpty())
                .toList();
        Translation linker = new Translation(calls);
        for (int i = 0; i < lines.size(); i++) {
            require(!lines.get(i).equals("return;") || i == lines.size() - 1, "it returns early");
            linker.read(lines.get(i));
        }
        require(linker.scopes.size() == 1, "its braces do not match");
        return linker.text.toString();
    }

    private void read(String line) {
        Matcher mistake = MISTAKE.matcher(line);
        if (mistake.find()) {
            throw new Untranslatable("it wrote " + mistake.group());
        }
        Matcher call = CALL.matcher(line);
        Matcher assignment = ASSIGNMENT.matcher(line);
        if (call.matches()) {
            link(call);
        } else if (line.equals("{")) {
            write(line);
            scopes.push(new Scope(loopStart));
        } else if (line.equals("}")) {
            close();
            write(line);
        } else {
            require(!line.contains("{") && !line.contains("}"), "its braces do not match");
            require(!line.contains("break") || isTestOfLoop(), "it leaves a loop early");
            loopStart = line.startsWith("for") ? text.length() : NO_LOOP;
            if (assignment.matches()) {
                assigns(assignment.group(1), assignment.group(2));
            }
            write(line);
        }
    }

    /** TornadoVM may write a loop's test as a branch, before the call that opens its body. */
    private boolean isTestOfLoop() {
        return scopes.stream()
                .skip(1)
                .limit(1)
                .anyMatch(loop -> loop.loopStart != NO_LOOP && loop.firstCall == Intrinsics.TOP);
    }

    private void close() {
        Scope closed = scopes.pop();
        require(!scopes.isEmpty(), "its braces do not match");
        scopes.getFirst().assignedInside.addAll(closed.assignedHere);
        scopes.getFirst().assignedInside.addAll(closed.assignedInside);
    }

    /** The text is in single-assignment form but for the copies at the end of a branch, which may come again behind it. */
    private void assigns(String target, String value) {
        Set<String> values = valuesOf.computeIfAbsent(target, _ -> new HashSet<>());
        values.add(value);
        require(
                values.size() == 1 || !scopes.getFirst().assignedInside.contains(target),
                "it repeats the end of a branch");
        scopes.getFirst().assignedHere.add(target);
    }

    private void link(Matcher line) {
        Intrinsics.Call call = calls.get(Integer.parseInt(line.group(2)));
        place(call);
        String[] arguments =
                line.group(3) == null ? new String[0] : line.group(3).split(", ", -1);
        require(arguments.length == call.inputs().size(), "it changed the arguments of a call");
        for (int i = 0; i < arguments.length; i++) {
            write(call.inputs().get(i) + " = " + arguments[i] + ";");
        }
        text.append(call.text().indent(4 * (scopes.size() - 1)));
        if (line.group(1) != null) {
            write(line.group(1) + " = " + call.output() + ";");
        }
    }

    private void place(Intrinsics.Call call) {
        Scope scope = scopes.getFirst();
        boolean opens = scope.firstCall == Intrinsics.TOP && scopes.size() > 1;
        int body = call.body();
        while (!braced.contains(body)) {
            body = calls.get(body).body();
        }
        Scope expected = opens ? List.copyOf(scopes).get(1) : scope;
        require(body == expected.firstCall, "it moved a statement out of its branch or loop");
        if (opens) {
            require(braced.add(call.number()), "it repeats a branch");
            scope.firstCall = call.number();
            if (scope.loopStart != NO_LOOP && !call.pragma().isEmpty()) {
                text.insert(scope.loopStart, call.pragma() + "\n");
            }
        }
    }

    private void write(String line) {
        text.repeat("    ", scopes.size()).append(line).append('\n');
    }

    private static void require(boolean sound, String fault) {
        if (!sound) {
            throw new Untranslatable(fault);
        }
    }
}
