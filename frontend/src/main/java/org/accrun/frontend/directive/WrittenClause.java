package org.accrun.frontend.directive;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.diagnostic.Failure;
import org.jspecify.annotations.Nullable;

/**
 * A word of a pragma and the parenthesis after it, before either has a meaning.
 *
 * @param numbered whether a subscript follows the word, as in {@code gang[1]}
 * @param inside the tokens between the parentheses, or null when there are none
 */
record WrittenClause(Token word, boolean numbered, @Nullable List<Token> inside) {
    /** The clauses to which the ROSE compiler's dialect gives a dimension. They only tune a schedule. */
    private static final Set<String> NUMBERED =
            Set.of("gang", "worker", "vector", "num_gangs", "num_workers", "vector_length");

    /** The words of a pragma that follow {@code acc} or {@code omp}, with or without commas between them. */
    static List<WrittenClause> of(List<Token> pragma) {
        List<WrittenClause> clauses = new ArrayList<>();
        int at = 2;
        while (pragma.get(at).kind() != Token.Kind.END) {
            Token word = pragma.get(at++);
            if (word.is(",") && !clauses.isEmpty()) {
                continue;
            }
            if (!word.isWord()) {
                throw Failure.program(
                        word.position(),
                        "expected the name of a " + (clauses.isEmpty() ? "directive" : "clause") + ", but found '"
                                + word.text() + "'"
                                + (word.kind() == Token.Kind.LITERAL
                                        ? "; if a macro has the name of a clause, rename the macro"
                                        : ""));
            }
            boolean numbered = pragma.get(at).is("[") && NUMBERED.contains(word.text());
            at = numbered ? TokenRuns.closing(pragma, at) + 1 : at;
            List<Token> inside = null;
            if (pragma.get(at).is("(")) {
                int close = TokenRuns.closing(pragma, at);
                inside = pragma.subList(at + 1, close);
                at = close + 1;
            }
            clauses.add(new WrittenClause(word, numbered, inside));
        }
        return clauses;
    }

    String name() {
        return word.text();
    }
}
