package org.accrun.frontend.rewrite;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.frontend.directive.Clause;
import org.accrun.frontend.directive.ClauseKind;
import org.accrun.frontend.directive.Directive;
import org.accrun.frontend.directive.Expression;
import org.accrun.frontend.directive.Token;
import org.accrun.frontend.directive.Variable;

/**
 * Gives a parameter declared as {@code double a[n][m]} the extent that the user wrote. To clang it is a pointer, but
 * people who write {@code copy(a)} or {@code copy(a[:][:])} mean the array.
 */
final class ArrayParameters {
    private static final Set<ClauseKind> MAPPING = EnumSet.of(
            ClauseKind.COPY,
            ClauseKind.COPYIN,
            ClauseKind.COPYOUT,
            ClauseKind.CREATE,
            ClauseKind.DELETE,
            ClauseKind.HOST,
            ClauseKind.DEVICE,
            ClauseKind.PRIVATE,
            ClauseKind.FIRSTPRIVATE,
            ClauseKind.REDUCTION);
    private static final Set<String> QUALIFIERS =
            Set.of("static", "const", "volatile", "restrict", "__restrict", "__restrict__");
    private static final Set<String> BEFORE_EXPRESSIONS =
            Set.of("return", "else", "do", "sizeof", "case", "throw", "delete");

    private final Tokens tokens;
    private final Map<Integer, Map<String, Expression>> extentsByFunction = new HashMap<>();

    ArrayParameters(Tokens tokens) {
        this.tokens = tokens;
    }

    /** The directive with a length on each such parameter that has none. */
    Directive complete(int pragma, Directive directive) {
        if (tokens.scope(pragma) != Tokens.Scope.FUNCTION) {
            return directive;
        }
        Map<String, Expression> extents = extentsByFunction.computeIfAbsent(tokens.functionBody(pragma), this::extents);
        List<Clause> clauses = directive.clauses().stream()
                .map(clause -> MAPPING.contains(clause.kind())
                        ? clause.withVariables(clause.variables().stream()
                                .map(variable -> complete(variable, extents))
                                .toList())
                        : clause)
                .toList();
        return new Directive(directive.kind(), directive.position(), clauses);
    }

    private static Variable complete(Variable variable, Map<String, Expression> extents) {
        Expression extent = extents.get(variable.base().text());
        List<Variable.Range> ranges = new ArrayList<>(variable.ranges());
        if (extent == null || (!ranges.isEmpty() && !ranges.removeFirst().equals(new Variable.Range(null, null)))) {
            return variable;
        }
        ranges.addFirst(new Variable.Range(null, extent));
        return new Variable(variable.written(), variable.base(), ranges, true);
    }

    private Map<String, Expression> extents(int body) {
        int close = body - 1;
        while (tokens.get(close).isWord()) {
            close--;
        }
        Map<String, Expression> extents = new HashMap<>();
        if (tokens.get(close).is(")")) {
            for (int at = tokens.parent(close) + 1; at < close; at = tokens.closing(at) + 1) {
                if (tokens.get(at).isWord() && tokens.get(at + 1).is("[")) {
                    List<Token> extent = tokens.range(at + 2, tokens.closing(at + 1) - 1).stream()
                            .filter(token -> !QUALIFIERS.contains(token.text()))
                            .toList();
                    if (!extent.isEmpty()) {
                        extents.put(tokens.get(at).text(), new Expression(extent));
                    }
                }
            }
        }
        // The extent no longer holds where the body may have changed or hidden the parameter, or a name in the extent.
        Set<String> changed = extents.isEmpty() ? Set.of() : changedNames(body);
        extents.entrySet()
                .removeIf(entry -> changed.contains(entry.getKey())
                        || entry.getValue().tokens().stream().anyMatch(token -> changed.contains(token.text())));
        return extents;
    }

    private Set<String> changedNames(int body) {
        Set<String> changed = new HashSet<>();
        for (int at = body + 1; at < tokens.closing(body); at++) {
            Token before = tokens.get(at - 1);
            Token after = tokens.get(at + 1);
            boolean declared = before.isWord() && !BEFORE_EXPRESSIONS.contains(before.text());
            boolean stepped = (before.is("++") || before.is("--")) && !after.is("[");
            if (tokens.get(at).isWord() && (declared || stepped || after.changesOperand())) {
                changed.add(tokens.get(at).text());
            }
        }
        return changed;
    }
}
