package org.accrun.tools.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;
import org.jspecify.annotations.Nullable;

/**
 * A loop, or a directive with the statement that it governs.
 *
 * @param text the keyword of a loop, or a directive from {@code acc} or {@code omp} on, as one line
 * @param headEnd the last line of a directive's own text
 * @param end its last line
 */
public record Statement(
        Position position,
        String text,
        int headEnd,
        int end,
        @Nullable Statement parent) {
    private static final Pattern COMPUTE =
            Pattern.compile("(acc (parallel|kernels|serial|loop|routine)|omp parallel)\\b.*");

    public int line() {
        return position.line();
    }

    public boolean holds(int line) {
        return line() <= line && line <= end;
    }

    public boolean isLoop() {
        return !text.contains(" ");
    }

    /** Whether it is a directive that gives its statement to a device, or lies in one. */
    public boolean isForDevice() {
        return COMPUTE.matcher(text).matches() || (parent != null && parent.isForDevice());
    }

    /** The clause in whose list the variable stands, such as {@code copyin}. */
    public Optional<String> clauseNaming(String variable) {
        Pattern item = Pattern.compile(
                "[(,:]\\s*\\*?(this->)?" + Pattern.quote(variable) + "\\s*([\\[(,).%]|->)",
                Notation.of(position) == Notation.FORTRAN ? Pattern.CASE_INSENSITIVE : 0);
        return clauses().stream()
                .filter(clause -> clause.matches(
                        "(?!if\\b|self\\b|async|wait|num_|vector|gang|worker|collapse|tile|dev.*type).*"))
                .filter(clause -> item.matcher(withoutSubscripts(clause)).find())
                .map(clause -> clause.substring(0, clause.indexOf('(')).strip())
                .findFirst();
    }

    /** The words of a directive, each with its parentheses. */
    public List<String> clauses() {
        List<String> clauses = new ArrayList<>();
        StringBuilder clause = new StringBuilder();
        int depth = 0;
        for (char letter : (text.replace(" (", "(") + " ").toCharArray()) {
            if (depth > 0 || (letter != ' ' && letter != ',')) {
                clause.append(letter);
                depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
            }
            if (depth == 0 && !clause.isEmpty() && (letter == ' ' || letter == ',' || letter == ')')) {
                clauses.add(clause.toString());
                clause.setLength(0);
            }
        }
        return clauses;
    }

    /** The items of a list that starts the text, up to the parenthesis that closes it. */
    public static List<String> items(String list) {
        List<String> items = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i < list.length() && depth >= 0; i++) {
            char letter = list.charAt(i);
            depth += letter == '(' || letter == '[' ? 1 : letter == ')' || letter == ']' ? -1 : 0;
            if (depth < 0 || (depth == 0 && letter == ',')) {
                items.add(list.substring(start, i).strip());
                start = i + 1;
            }
        }
        return items;
    }

    private static String withoutSubscripts(String clause) {
        StringBuilder kept = new StringBuilder();
        int depth = 0;
        for (int i = 0; i < clause.length(); i++) {
            char letter = clause.charAt(i);
            depth -= letter == ']' ? 1 : 0;
            kept.append(depth == 0 ? String.valueOf(letter) : "");
            depth += letter == '[' ? 1 : 0;
        }
        return kept.toString();
    }
}
