package org.accrun.frontend.directive;

import java.util.List;
import org.accrun.compiler.diagnostic.Position;

/**
 * One clause. The parenthesis that follows {@code wait}, {@code cache} or {@code routine} is a clause too.
 *
 * @param word its name as the user spelled it
 * @param modifiers the words before the colon of a variable list; for a reduction, its operator
 * @param deviceTypes those of the {@code device_type} clause that it follows; empty when it follows none
 */
public record Clause(
        ClauseKind kind,
        Token word,
        List<String> modifiers,
        List<Variable> variables,
        List<Argument> arguments,
        List<String> deviceTypes) {
    /** An expression, and the word before its colon ({@code dim}, {@code force}, {@code devnum}) or an empty label. */
    public record Argument(String label, Expression value) {}

    public Position position() {
        return word.position();
    }

    public Clause withVariables(List<Variable> replacement) {
        return new Clause(kind, word, modifiers, replacement, arguments, deviceTypes);
    }

    /** The first argument, of a clause that must have one. */
    public Expression value() {
        return arguments.getFirst().value();
    }

    public List<Expression> labelled(String label) {
        return arguments.stream()
                .filter(a -> a.label().equals(label))
                .map(Argument::value)
                .toList();
    }
}
