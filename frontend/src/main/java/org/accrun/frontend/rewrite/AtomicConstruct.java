package org.accrun.frontend.rewrite;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.frontend.directive.ClauseKind;
import org.accrun.frontend.directive.Directive;
import org.accrun.frontend.directive.Expression;
import org.accrun.frontend.directive.Token;
import org.accrun.frontend.directive.TokenRuns;

/** The {@code atomic} construct. OpenMP's has the same forms, and clang turns it into atomic instructions. */
final class AtomicConstruct {
    private static final List<ClauseKind> FORMS =
            List.of(ClauseKind.READ, ClauseKind.WRITE, ClauseKind.UPDATE, ClauseKind.CAPTURE);
    private static final Map<String, Set<String>> REGROUPABLE = Map.of(
            "+",
            Set.of("+", "-", "*", "/", "%"),
            "*",
            Set.of("*"),
            "&",
            Set.of("&"),
            "|",
            Set.of("|"),
            "^",
            Set.of("^"));
    private static final List<String> BINARY_OPERATORS = List.of(
            "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&&", "||", ",", "=");

    private AtomicConstruct() {}

    static void rewrite(TranslationUnit unit, int pragma, int end, Directive directive) {
        // Being atomic is also right where the condition says that it is not needed.
        directive
                .find(ClauseKind.IF)
                .ifPresent(clause -> unit.edits()
                        .enclose(pragma, end, new Code(unit).add("(void) " + Code.of(clause.value()) + ";")));
        List<Integer> statements = unit.statements().children(pragma + 1);
        ClauseKind form = FORMS.stream().filter(directive::has).findFirst().orElse(ClauseKind.UPDATE);
        // OpenMP takes no braces around a single statement.
        int before = statements.size() == 1 ? statements.getFirst() - 1 : pragma;
        if (form == ClauseKind.UPDATE && statements.size() == 1 && unit.tokens().mentions("_Complex")) {
            addByParts(unit, statements.getFirst());
        }
        unit.edits().insertAfter(before, "_Pragma(\"omp atomic " + form.spelling() + "\")");
        if (form == ClauseKind.UPDATE || form == ClauseKind.CAPTURE) {
            statements.forEach(start -> regroup(unit, start, unit.statements().end(start) - 1));
        }
    }

    /** No device updates a whole complex number at once, but a sum is the same if each part is updated by itself. */
    private static void addByParts(TranslationUnit unit, int first) {
        int last = unit.statements().end(first);
        List<Token> tokens = unit.tokens().range(first, last - 1);
        for (String written : List.of("+=", "-=", "=")) {
            List<List<Token>> sides = written.equals("=") ? asIncrement(tokens) : TokenRuns.split(tokens, written);
            String operator = written.equals("=") ? "+=" : written;
            if (sides.size() == 2 && sides.stream().noneMatch(List::isEmpty)) {
                String target = Code.of(new Expression(sides.getFirst()));
                String isComplex = Dialect.isComplex(target);
                Code code = new Code(unit);
                String unused = code.declare("float _Complex", "", "");
                String address = code.let("&" + Dialect.choose(isComplex, target, unused));
                String value = code.declare(
                        Dialect.typeOf("*" + address),
                        "",
                        Dialect.choose(isComplex, Code.of(new Expression(sides.getLast())), "0"));
                for (String part : List.of("__real__ ", "__imag__ ")) {
                    String place = code.let("&" + part + "*" + address);
                    code.add("_Pragma(\"omp atomic\") *" + place + " " + operator + " " + part + value + ";");
                }
                unit.edits().surround(first - 1, last, "{ if (" + isComplex + ") { " + code + "} else", "}");
            }
        }
    }

    /** Gives {@code x} and what is added to it, for {@code x = x + a}, {@code x = x - a} and {@code x = a + x}. */
    private static List<List<Token>> asIncrement(List<Token> statement) {
        List<List<Token>> sides = TokenRuns.split(statement, "=");
        List<Token> target = sides.getFirst();
        List<Token> value = sides.getLast();
        int rest = value.size() - target.size();
        if (sides.size() != 2 || rest < 2 || TokenRuns.count(value, "?") > 0) {
            return List.of();
        } else if (TokenRuns.same(value.subList(0, target.size()), target)
                && Set.of("+", "-").contains(value.get(target.size()).text())) {
            return List.of(target, TokenRuns.from(value, target.size()));
        }
        return TokenRuns.same(TokenRuns.from(value, rest), target)
                        && value.get(rest - 1).text().equals("+")
                ? List.of(target, value.subList(0, rest - 1))
                : List.of();
    }

    /** Makes {@code x = x + a - b} into {@code x = x + (a - b)}, the only shape in which clang finds {@code x}. */
    private static void regroup(TranslationUnit unit, int first, int last) {
        List<Token> tokens = unit.tokens().range(first, last);
        List<List<Token>> sides = TokenRuns.split(tokens, "=");
        if (sides.size() < 2) {
            return;
        }
        List<Token> target = sides.get(sides.size() - 2);
        List<Token> value = sides.getLast();
        if (value.size() < target.size() + 2 || !TokenRuns.same(value.subList(0, target.size()), target)) {
            return;
        }
        Set<String> allowed = REGROUPABLE.getOrDefault(value.get(target.size()).text(), Set.of());
        List<Token> rest = TokenRuns.from(value, target.size() + 1);
        List<String> operators = BINARY_OPERATORS.stream()
                .filter(operator -> TokenRuns.indexOf(rest, operator) >= 0)
                .toList();
        if (!operators.isEmpty() && allowed.containsAll(operators) && TokenRuns.count(rest, "?") == 0) {
            unit.edits().surround(last - rest.size(), last, "(", ")");
        }
    }
}
