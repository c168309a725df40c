package org.accrun.frontend.directive;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.jspecify.annotations.Nullable;

/**
 * A word of a pragma and the parenthesis after it, before either has a meaning.
 *
 * @param inside the tokens between the parentheses, or null when there are none
 */
record WrittenClause(Token word, @Nullable List<Token> inside) {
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
            List<Token> inside = null;
            if (pragma.get(at).is("(")) {
                int close = TokenRuns.closing(pragma, at);
                inside = pragma.subList(at + 1, close);
                at = close + 1;
            }
            clauses.add(new WrittenClause(word, inside));
        }
        return clauses;
    }

    String name() {
        return word.text();
    }
}
