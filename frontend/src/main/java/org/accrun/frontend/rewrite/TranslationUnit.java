package org.accrun.frontend.rewrite;

import java.util.List;
import org.accrun.frontend.directive.SourceFiles;
import org.accrun.frontend.directive.Token;

/** The translation unit that is being rewritten. */
final class TranslationUnit {
    private final Tokens tokens;
    private final Dialect dialect;
    private final Statements statements;
    private final Edits edits;
    private final SourceFiles sources = new SourceFiles();
    private final String identity;
    private int loops;
    private int names;

    TranslationUnit(List<Token> list, Dialect dialect, String identity) {
        this.identity = identity;
        this.tokens = new Tokens(list);
        this.dialect = dialect;
        this.statements = new Statements(tokens);
        this.edits = new Edits(tokens);
    }

    Tokens tokens() {
        return tokens;
    }

    Dialect dialect() {
        return dialect;
    }

    Statements statements() {
        return statements;
    }

    Edits edits() {
        return edits;
    }

    SourceFiles sources() {
        return sources;
    }

    /** The text of a {@code scope} row, for the tokens from one to another. */
    String scope(int first, int last) {
        return identity + " " + first + " " + last;
    }

    int nextLoopId() {
        return ++loops;
    }

    String freshName() {
        return "__accrun_" + ++names;
    }
}
