package org.accrun.frontend.rewrite;

import java.util.HashSet;
import java.util.Set;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.directive.Clause;
import org.accrun.frontend.directive.ClauseKind;
import org.accrun.frontend.directive.Directive;
import org.accrun.frontend.directive.Expression;
import org.accrun.frontend.directive.Variable;

/** Marks the variables of {@code reduction} clauses, with the type and extent that only clang knows. */
final class ReductionClauses {
    private static final int MAX_ARRAY_DIMENSIONS = 4;

    private ReductionClauses() {}

    /** @param id that of the loop, or 0 for a compute construct */
    static void mark(Code code, int id, Directive directive) {
        Set<String> seen = new HashSet<>();
        for (Clause clause : directive.all(ClauseKind.REDUCTION)) {
            for (Variable variable : clause.variables()) {
                if (!seen.add(variable.written().text())) {
                    throw Failure.program(
                            variable.position(), "'" + variable.written().text() + "' is in two reductions");
                }
                mark(code, id, clause.modifiers().getFirst(), variable);
            }
        }
    }

    private static void mark(Code code, int id, String operator, Variable variable) {
        Section section = new Section(code, variable, "");
        String first = section.value();
        StringBuilder lastOffset = new StringBuilder();
        for (int dimension = 0; dimension < section.ranges().size(); dimension++) {
            Expression length = section.ranges().get(dimension).length();
            if (dimension > 0 || length == null) {
                code.require(
                        code.dialect().isArray(first),
                        variable.position(),
                        "a section in a reduction must be contiguous and of known length");
            }
            String lower = code.let(section.lower(dimension));
            String size = Dialect.sizeOf(section.element(dimension));
            String count =
                    length == null ? Dialect.sizeOf(first) + " / " + size + " - " + lower : "(long) " + Code.of(length);
            lastOffset.append('(').append(count).append(" - 1) * ").append(size).append(" + ");
            first += "[" + lower + "]";
        }
        String address = code.let("&" + first);
        String scalar = scalarPointer(code, address);
        String type = code.dialect().numberCode("*" + scalar);
        checkType(code, operator, variable, type, code.dialect().isStruct("*" + scalar));
        String witness = code.witness(Dialect.typeOf(scalar));
        code.add("__accrun_reduction(" + id + ", "
                + Code.literal(variable.base().text()) + ", \"" + operator + "\", " + type + ", (void *) " + address
                + ", " + lastOffset + Dialect.sizeOf("*" + address) + ", &" + witness + ");");
    }

    /** Each step takes one dimension off an array, and leaves a number as it is. */
    private static String scalarPointer(Code code, String address) {
        String pointer = address;
        for (int i = 0; i < MAX_ARRAY_DIMENSIONS; i++) {
            pointer = code.let(Dialect.choose(code.dialect().isArray("*" + pointer), "*" + pointer, pointer));
        }
        return pointer;
    }

    private static void checkType(Code code, String operator, Variable variable, String type, String isStruct) {
        String name = "the reduction '" + operator + ":" + variable.written().text() + "' needs ";
        code.require(
                "(" + type + " != 0) | " + isStruct,
                variable.position(),
                name + "a number, an array or struct of numbers, or a section such as a[0:n]");
        String kind = "(" + type + " & ~255)";
        switch (operator) {
            case "&", "|", "^" ->
                code.require(
                        "(" + kind + " != " + Dialect.FLOATING + ") & (" + kind + " != " + Dialect.COMPLEX + ")",
                        variable.position(),
                        name + "integers");
            case "max", "min", "&&", "||" ->
                code.require(kind + " != " + Dialect.COMPLEX, variable.position(), name + "real numbers");
            default -> {}
        }
    }
}
