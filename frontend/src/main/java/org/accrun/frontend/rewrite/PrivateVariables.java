package org.accrun.frontend.rewrite;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.directive.ClauseKind;
import org.accrun.frontend.directive.Directive;
import org.accrun.frontend.directive.Expression;
import org.accrun.frontend.directive.TokenRuns;
import org.accrun.frontend.directive.Variable;

/** Makes variables private to a loop by declaring them again inside it. */
final class PrivateVariables {
    private final TranslationUnit unit;
    private final Directive directive;
    private final List<ForLoop> nest;
    private final Set<String> reduced = new HashSet<>();

    /** @param nest the loops that the directive covers, outermost first */
    PrivateVariables(TranslationUnit unit, Directive directive, List<ForLoop> nest) {
        this.unit = unit;
        this.directive = directive;
        this.nest = nest;
        directive
                .variables(ClauseKind.REDUCTION)
                .forEach(variable -> reduced.add(variable.written().text()));
    }

    /**
     * @param markers what must come directly before the outermost loop
     * @param sequential whether the loop runs in order on every device, so that its iterations share one copy
     */
    void declare(Code markers, boolean sequential) {
        ForLoop outer = nest.getFirst();
        ForLoop inner = nest.getLast();
        Code outside = new Code(unit);
        Code outerBody = new Code(unit);
        Code innerBody = new Code(unit);

        for (Variable variable : variables()) {
            String name = variable.base().text();
            if (variable.ranges().isEmpty()
                    && variable.base().isName()
                    && ReadOnlyNames.isOnlyRead(unit, name, outer)) {
                copy(outside, variable);
            } else if (sequential || nest.stream().anyMatch(loop -> loop.headerMentions(name))) {
                redeclare(outside, variable);
            } else {
                redeclare(isUsedBetweenLoops(name) ? outerBody : innerBody, variable);
            }
        }
        unit.edits().enclose(outer.start() - 1, outer.end(), outside);
        declareCounters(unit, outer, reduced);
        unit.edits().enclose(outer.start() - 1, outer.end(), markers);
        unit.edits().enclose(outer.header(), outer.end(), outerBody);
        nest.stream().skip(1).forEach(loop -> declareCounters(unit, loop, reduced));
        unit.edits().enclose(inner.header(), inner.end(), innerBody);
    }

    private Collection<Variable> variables() {
        Map<String, Variable> byName = new LinkedHashMap<>();
        for (Variable variable : directive.variables(ClauseKind.PRIVATE)) {
            if (reduced.contains(variable.written().text())) {
                throw Failure.program(
                        variable.position(),
                        "'" + variable.written().text()
                                + "' is in both 'private' and 'reduction'; a reduction is already private, so keep only that");
            }
            byName.put(variable.base().text(), variable);
        }
        nest.forEach(loop -> loop.counters().forEach(byName::remove));
        return byName.values();
    }

    private boolean isUsedBetweenLoops(String name) {
        ForLoop outer = nest.getFirst();
        ForLoop inner = nest.getLast();
        return TokenRuns.count(unit.tokens().range(outer.header() + 1, inner.header()), name) > 0
                || TokenRuns.count(unit.tokens().range(inner.end(), outer.end()), name) > 0;
    }

    /** A loop's counter is private even when it is declared outside the loop. */
    static void declareCounters(TranslationUnit unit, ForLoop loop, Set<String> except) {
        Code code = new Code(unit);
        for (String counter : loop.counters()) {
            if (!loop.declares(counter) && !except.contains(counter)) {
                if (loop.overwrites(counter)) {
                    code.add(Dialect.typeOf(counter) + " " + counter + ";");
                } else {
                    copyCounter(code, counter);
                }
            }
        }
        unit.edits().enclose(loop.start() - 1, loop.end(), code);
    }

    private static void copyCounter(Code code, String counter) {
        String value = code.let(counter);
        code.add(Dialect.typeOf(value) + " " + counter + " = " + value + ";");
    }

    /** Declares a variable of the same name and type. A section becomes an array, and a pointer to it of that name. */
    static void redeclare(Code code, Variable variable) {
        String name = name(variable) + " __attribute__((unused))";
        String original = Code.of(variable.base());
        Expression length = variable.ranges().isEmpty()
                ? null
                : variable.ranges().getFirst().length();
        if (length == null) {
            if (!variable.ranges().isEmpty()) {
                code.require(
                        code.dialect().isArray(original),
                        variable.position(),
                        "a private section of a pointer needs a length");
            }
            code.add(Dialect.typeOf(original) + " " + name + ";");
            return;
        }
        for (int dimension = 1; dimension < variable.ranges().size(); dimension++) {
            code.require(
                    code.dialect().isArray(original + "[0]".repeat(dimension)),
                    variable.position(),
                    "a private section cannot go through pointers to rows; use one contiguous array");
        }
        Expression lower = variable.ranges().getFirst().lower();
        String element = Dialect.typeOf(original + "[0]");
        String storage =
                code.declare(element, "[" + (lower == null ? "" : Code.of(lower) + " + ") + Code.of(length) + "]", "");
        code.add(element + " *" + name + " = " + storage + ";");
    }

    /** Declares a variable of the same name, type and value. */
    static void copy(Code code, Variable variable) {
        String name = name(variable);
        String original = code.let("&" + Code.of(variable.base()));
        String type = Dialect.typeOf("*" + original);
        if (code.dialect() == Dialect.C) {
            code.add(type + " " + name + "; __builtin_memcpy((void *) &" + name + ", " + original + ", sizeof " + name
                    + ");");
        } else {
            String copy = code.let("*" + box(original));
            code.add(type + " &" + name + " __attribute__((unused)) = " + copy + ".value;");
        }
    }

    /** Inside a struct, C++ copies arrays too. */
    private static String box(String pointer) {
        return "(__accrun_box<" + Dialect.typeOf("*" + pointer) + "> *) " + pointer;
    }

    private static String name(Variable variable) {
        if (!variable.base().isName()) {
            throw Failure.program(
                    variable.position(),
                    "'" + variable.written().text()
                            + "' cannot be private to a loop, because it is not a whole variable;"
                            + " name the variable, or use a local one");
        }
        return variable.base().text();
    }
}
