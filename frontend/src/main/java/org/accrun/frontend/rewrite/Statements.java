package org.accrun.frontend.rewrite;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.directive.Token;

/** Finds where statements end, from their tokens alone. A pragma belongs to the statement that follows it. */
final class Statements {
    private static final int MAX_NESTING = 500;
    private static final int NONE = -1;

    private final Tokens tokens;

    Statements(Tokens tokens) {
        this.tokens = tokens;
    }

    /** The last token of the statement that must follow the directive at {@code pragma}. */
    int after(int pragma, String directive, Position position) {
        Token first = tokens.get(tokens.skipPragmas(pragma));
        if (first.closes() || first.is("else") || first.kind() == Token.Kind.END) {
            throw Failure.program(position, "'" + directive + "' must be followed by a statement");
        }
        return end(pragma + 1);
    }

    /** The last token of the statement that starts at {@code start}. */
    int end(int start) {
        return end(start, 0);
    }

    /** The first token of each statement of a block, or {@code start} itself if that is not a block. */
    List<Integer> children(int start) {
        int brace = tokens.skipPragmas(start);
        if (!tokens.get(brace).is("{")) {
            return List.of(start);
        }
        List<Integer> children = new ArrayList<>();
        for (int at = brace + 1; tokens.skipPragmas(at) < tokens.closing(brace); at = end(at) + 1) {
            children.add(at);
        }
        return children;
    }

    private int end(int start, int depth) {
        if (depth > MAX_NESTING) {
            throw Failure.program(
                    tokens.get(start).position(), "statements are nested more than " + MAX_NESTING + " deep");
        }
        int at = start;
        while (true) {
            at = tokens.skipPragmas(at);
            int inner = innerStatement(at);
            if (inner != NONE) {
                at = inner;
            } else if (tokens.get(at).is("if")) {
                int then = end(afterParenthesis(at), depth + 1);
                int next = tokens.skipPragmas(then + 1);
                if (!tokens.get(next).is("else")) {
                    return then;
                }
                at = next + 1;
            } else {
                return switch (tokens.get(at).text()) {
                    case "{" -> tokens.closing(at);
                    case "do" -> next(";", end(at + 1, depth + 1) + 1);
                    case "try" -> lastHandler(tokens.closing(at + 1));
                    default -> next(";", at);
                };
            }
        }
    }

    /** Where the statement starts that ends the one at {@code at}: a loop's body, or what follows a label or attribute. */
    private int innerStatement(int at) {
        return switch (tokens.get(at).text()) {
            case "for", "while", "switch", "__attribute__" -> afterParenthesis(at);
            case "case" -> next(":", at) + 1;
            case "[" -> tokens.get(at + 1).is("[") ? tokens.closing(at) + 1 : NONE;
            default -> tokens.get(at).isWord() && tokens.get(at + 1).is(":") ? at + 2 : NONE;
        };
    }

    private int afterParenthesis(int keyword) {
        int open = tokens.get(keyword + 1).is("constexpr") ? keyword + 2 : keyword + 1;
        if (!tokens.get(open).is("(")) {
            throw Failure.program(
                    tokens.get(open).position(),
                    "expected '(' after '" + tokens.get(keyword).text() + "'");
        }
        return tokens.closing(open) + 1;
    }

    private int lastHandler(int endOfTry) {
        int end = endOfTry;
        while (tokens.get(end + 1).is("catch")) {
            end = tokens.closing(afterParenthesis(end + 1));
        }
        return end;
    }

    private int next(String terminator, int start) {
        int at = start;
        while (!tokens.get(at).is(terminator)) {
            if (tokens.get(at).closes() || tokens.get(at).kind() == Token.Kind.END) {
                Token last = tokens.before(at);
                throw Failure.program(
                        new Position(
                                last.file(),
                                last.line(),
                                last.column() + last.text().length()),
                        "expected '" + terminator + "'");
            }
            at = tokens.closing(at) + 1;
        }
        return at;
    }
}
