package org.accrun.frontend.rewrite;

import java.util.List;
import org.accrun.frontend.directive.Clause;
import org.accrun.frontend.directive.ClauseKind;
import org.accrun.frontend.directive.Directive;
import org.accrun.frontend.directive.DirectiveKind;
import org.accrun.frontend.directive.Variable;

/**
 * A gang builds up a reduction in a copy, which is combined with the original at the end. Working in the original does
 * as well, unless the region assigns to the variable outright, as in {@code count = 1}. Then this spells the copy out.
 * It does so for any integer in {@code serial}, where that costs nothing and the region may rely on the copy's start.
 */
final class AssignedReductions {
    private AssignedReductions() {}

    static void rewrite(TranslationUnit unit, int pragma, int end, Directive directive) {
        for (Clause clause : directive.all(ClauseKind.REDUCTION)) {
            for (Variable variable : clause.variables()) {
                if (variable.written().isName()) {
                    boolean assigned =
                            isAssigned(unit, pragma, end, variable.written().text());
                    if (assigned || directive.kind() == DirectiveKind.SERIAL) {
                        restart(unit, pragma, end, clause.modifiers().getFirst(), variable, assigned);
                    }
                }
            }
        }
    }

    /** In a loop, an assignment is the end of an accumulation, as in {@code if (a[i] > most) most = a[i]}. */
    private static boolean isAssigned(TranslationUnit unit, int pragma, int end, String name) {
        Tokens tokens = unit.tokens();
        for (int at = pragma + 1; at < end; at++) {
            if (tokens.get(at).is("for")) {
                at = unit.statements().end(at);
            } else if (tokens.get(at).is(name)
                    && tokens.get(at + 1).is("=")
                    && !List.of(".", "->").contains(tokens.before(at).text())) {
                return true;
            }
        }
        return false;
    }

    private static void restart(
            TranslationUnit unit, int pragma, int end, String operator, Variable variable, boolean anyNumber) {
        Code code = new Code(unit);
        String written = Code.of(variable.base());
        String unused = code.declare("int", "", "0");
        String type = unit.dialect().numberCode(written);
        String copied = "(" + type + " != 0)" + (anyNumber ? "" : " & (" + type + " < " + Dialect.FLOATING + ")");
        String value = "*" + code.let(Dialect.choose(copied, "&" + written, "&" + unused));
        String original = code.let(value);
        // The other operators give the same result however often the original takes part.
        switch (operator) {
            case "+", "^" -> code.add(value + " = 0;");
            case "*" -> code.add(value + " = 1;");
            default -> {}
        }
        String combined =
                switch (operator) {
                    case "max" -> original + " > " + value + " ? " + original + " : " + value;
                    case "min" -> original + " < " + value + " ? " + original + " : " + value;
                    default -> original + " " + operator + " " + value;
                };
        unit.edits().surround(pragma, end, "{ " + code, value + " = " + combined + "; }");
    }
}
