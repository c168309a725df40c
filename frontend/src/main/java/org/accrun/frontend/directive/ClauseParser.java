package org.accrun.frontend.directive;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.accrun.compiler.diagnostic.Failure;

/** Parses the parenthesis of one clause. */
final class ClauseParser {
    static final List<String> REDUCTION_OPERATORS = List.of("+", "-", "*", "max", "min", "&", "|", "^", "&&", "||");

    private final ClauseKind kind;
    private final Token word;
    private final List<String> modifiers = new ArrayList<>();
    private final List<Variable> variables = new ArrayList<>();
    private final List<Clause.Argument> arguments = new ArrayList<>();

    private ClauseParser(ClauseKind kind, Token word) {
        this.kind = kind;
        this.word = word;
    }

    /** Parses a clause that follows a {@code device_type} clause with {@code deviceTypes}, or is one. */
    static Clause parse(ClauseKind kind, WrittenClause written, List<String> deviceTypes) {
        ClauseParser parser = new ClauseParser(kind, written.word());
        List<Token> inside = written.inside();
        if (inside != null) {
            parser.parenthesis(inside);
        } else if (kind.form().needsArguments()) {
            throw parser.error(written.word(), "needs arguments in parentheses");
        }
        return new Clause(
                kind,
                written.word(),
                parser.modifiers,
                parser.variables,
                parser.arguments,
                kind == ClauseKind.DEVICE_TYPE ? parser.deviceTypes() : deviceTypes);
    }

    private void parenthesis(List<Token> inside) {
        switch (kind.form()) {
            case NOTHING -> throw error(word, "takes no arguments");
            case EXPRESSION, OPTIONAL_EXPRESSION -> argument(inside);
            case EXPRESSIONS, OPTIONAL_EXPRESSIONS -> items(inside).forEach(this::argument);
            case VARIABLES -> variables(afterModifiers(inside));
            case REDUCTION -> variables(afterOperator(inside));
            case QUEUES -> queues(inside);
        }
    }

    /** A list may end in a comma. */
    private static List<List<Token>> items(List<Token> list) {
        List<List<Token>> items = TokenRuns.split(list, ",");
        return items.size() > 1 && items.getLast().isEmpty() ? items.subList(0, items.size() - 1) : items;
    }

    private void argument(List<Token> tokens) {
        if (tokens.size() > 1 && tokens.get(1).is(":")) {
            arguments.add(new Clause.Argument(label(tokens.getFirst()), expression(TokenRuns.from(tokens, 2))));
        } else {
            arguments.add(new Clause.Argument("", expression(tokens)));
        }
    }

    private String label(Token label) {
        if (!kind.labels().contains(label.text())) {
            throw error(
                    label, "has no modifier '" + label.text() + "'" + Spelling.suggestion(label.text(), kind.labels()));
        }
        return label.text();
    }

    private Expression expression(List<Token> tokens) {
        if (tokens.isEmpty()) {
            throw error(word, "has an empty argument");
        }
        for (String separator : List.of(":", ";")) {
            int stray = TokenRuns.indexOf(tokens, separator);
            if (stray >= 0) {
                throw error(tokens.get(stray), "has a stray '" + separator + "'");
            }
        }
        return new Expression(tokens);
    }

    private List<Token> afterModifiers(List<Token> inside) {
        int colon = TokenRuns.indexOf(inside, ":");
        for (Token modifier : inside.subList(0, Math.max(colon, 0))) {
            if (!modifier.is(",")) {
                modifiers.add(label(modifier));
            }
        }
        return TokenRuns.from(inside, colon + 1);
    }

    private List<Token> afterOperator(List<Token> inside) {
        if (TokenRuns.indexOf(inside, ":") != 1) {
            throw error(word, "needs an operator and a colon, as in reduction(+:sum)");
        }
        Token operator = inside.getFirst();
        if (!REDUCTION_OPERATORS.contains(operator.text())) {
            throw error(operator, "has no operator '" + operator.text() + "'; use one of + * max min & | ^ && ||");
        }
        // Partial results of a subtraction are added.
        modifiers.add(operator.is("-") ? "+" : operator.text());
        return TokenRuns.from(inside, 2);
    }

    /** {@code [devnum: expression :] [queues:] list}. */
    private void queues(List<Token> inside) {
        List<Token> rest = inside;
        if (startsWithLabel(rest, "devnum")) {
            rest = TokenRuns.from(rest, 2);
            int colon = TokenRuns.indexOf(rest, ":");
            arguments.add(new Clause.Argument("devnum", expression(colon < 0 ? rest : rest.subList(0, colon))));
            if (colon < 0) {
                return;
            }
            rest = TokenRuns.from(rest, colon + 1);
        }
        items(startsWithLabel(rest, "queues") ? TokenRuns.from(rest, 2) : rest).forEach(this::argument);
    }

    private static boolean startsWithLabel(List<Token> tokens, String label) {
        return tokens.size() > 1 && tokens.get(0).is(label) && tokens.get(1).is(":");
    }

    private void variables(List<Token> list) {
        for (List<Token> item : items(list)) {
            variables.add(variable(expression(item)));
        }
    }

    private Variable variable(Expression written) {
        List<Token> tokens = written.tokens();
        List<Variable.Range> ranges = new ArrayList<>();
        int baseEnd = 0;
        int at = 0;
        while (at < tokens.size()) {
            Token token = tokens.get(at);
            int last = token.opens() ? TokenRuns.closing(tokens, at) : at;
            List<Token> subscript = token.is("[") ? tokens.subList(at + 1, last) : List.of();
            if (token.is("[") && at > 0 && (!ranges.isEmpty() || TokenRuns.indexOf(subscript, ":") >= 0)) {
                ranges.add(range(subscript));
            } else if (!ranges.isEmpty() && (token.is(".") || token.is("->"))) {
                throw error(
                        token,
                        "cannot name a member of every element of a section; name the section, or the member of one element");
            } else if (!ranges.isEmpty() || !continuesVariable(tokens, at)) {
                throw error(
                        token,
                        "takes variables and sections such as a[0:n], separated by commas, but found '" + token.text()
                                + "'");
            } else {
                baseEnd = last + 1;
            }
            at = last + 1;
        }
        return new Variable(written, new Expression(tokens.subList(0, baseEnd)), ranges);
    }

    private static boolean continuesVariable(List<Token> tokens, int at) {
        Token token = tokens.get(at);
        if (at == 0) {
            return token.isWord() || token.is("(") || token.is("*") || token.is("::");
        }
        Token before = tokens.get(at - 1);
        return token.isWord()
                ? !before.isWord() && !before.closes()
                : token.opens() || List.of(".", "->", "::", "<", ">").contains(token.text()) || before.is("<");
    }

    private Variable.Range range(List<Token> subscript) {
        int colon = TokenRuns.indexOf(subscript, ":");
        if (colon < 0) {
            Token one = new Token(Token.Kind.LITERAL, "1", 0, word.file(), word.line(), word.column());
            return new Variable.Range(expression(subscript), new Expression(List.of(one)));
        }
        return new Variable.Range(
                colon == 0 ? null : expression(subscript.subList(0, colon)),
                colon == subscript.size() - 1 ? null : expression(TokenRuns.from(subscript, colon + 1)));
    }

    private List<String> deviceTypes() {
        List<String> names = new ArrayList<>();
        for (Clause.Argument argument : arguments) {
            Expression type = argument.value();
            if (!type.isName() && !type.text().equals("*")) {
                throw error(type.tokens().getFirst(), "takes names such as nvidia or host, or *");
            }
            names.add(type.text().toLowerCase(Locale.ROOT).replace("acc_device_", ""));
        }
        return names;
    }

    private Failure error(Token where, String complaint) {
        return Failure.program(where.position(), "'" + word.text() + "' " + complaint);
    }
}
