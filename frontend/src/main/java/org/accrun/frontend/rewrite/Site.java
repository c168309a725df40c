package org.accrun.frontend.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.directive.Clause;
import org.accrun.frontend.directive.ClauseKind;
import org.accrun.frontend.directive.Directive;
import org.accrun.frontend.directive.Expression;
import org.accrun.frontend.directive.Token;
import org.accrun.frontend.directive.Variable;

/** Builds the two arguments of a call of the runtime: the site and its values, as {@code accrun_abi.h} defines them. */
final class Site {
    private static final String REST = "(-0x7fffffffffffffffL - 1)";

    private final Code code;
    private final Position position;
    private final StringBuilder text = new StringBuilder();
    private final List<String> values = new ArrayList<>();
    private final String condition;

    /**
     * @param code receives the declarations that the arguments need
     * @param condition the variable that holds the value of the {@code if} clause, or empty
     */
    Site(Code code, String directive, Position position, String condition) {
        this.code = code;
        this.position = position;
        this.condition = condition;
        text.append(directive)
                .append(' ')
                .append(position.line())
                .append(' ')
                .append(position.column())
                .append(' ');
        text.append(Code.bytesOf(position.file()).replace('\n', ' ')).append('\n');
    }

    /** The arguments for a directive and all its clauses that concern the runtime. Only a construct has a scope. */
    static String of(Code code, String name, Directive directive, String scope) {
        Site site = new Site(code, name, directive.position(), condition(code, directive));
        for (Clause clause : directive.clauses()) {
            // On a combined construct, private belongs to the loop.
            if (clause.kind() != ClauseKind.PRIVATE || !directive.kind().hasLoop()) {
                site.add(clause);
            }
        }
        if (!scope.isEmpty()) {
            site.row("scope", Position.UNKNOWN, List.of(), scope);
        }
        return site.arguments();
    }

    /** Evaluates the directive's {@code if} clause, and returns the variable that holds it, or nothing. */
    static String condition(Code code, Directive directive) {
        return directive
                .find(ClauseKind.IF)
                .map(clause -> code.let(truth(clause.value())))
                .orElse("");
    }

    private static String truth(Expression value) {
        return "(" + Code.of(value) + " ? 1L : 0L)";
    }

    String arguments() {
        return Code.literal(text.toString()) + ", "
                + (values.isEmpty()
                        ? "(long *) 0"
                        : code.declare("const long", "[]", "{" + String.join(", ", values) + "}"));
    }

    void add(Clause clause) {
        String name = clause.kind().spelling();
        switch (clause.kind()) {
            case IF -> row(name, clause.position(), List.of(condition), "");
            case SELF ->
                row(
                        name,
                        clause.position(),
                        clause.labelled("").stream().map(Site::truth).toList(),
                        "");
            case DEFAULT -> row(name + "_" + clause.value().text(), clause.position(), List.of(), "");
            case DEVICE_TYPE -> row(name, clause.position(), List.of(), String.join(",", clause.deviceTypes()));
            case WAIT -> {
                if (!clause.labelled("devnum").isEmpty()) {
                    integers("devnum", clause, "devnum");
                }
                integers(name, clause, "");
            }
            case ASYNC, NUM_GANGS, NUM_WORKERS, VECTOR_LENGTH, DEVICE_NUM, DEFAULT_ASYNC, FINALIZE, IF_PRESENT ->
                integers(name, clause, "");
            case HOST -> variables("update_self", clause, condition);
            case DEVICE -> variables("update_device", clause, condition);
            // A region that stays on the host needs these too.
            case PRIVATE, FIRSTPRIVATE, REDUCTION -> variables(name, clause, "");

            default ->
                variables(
                        String.join(
                                ",",
                                Stream.concat(Stream.of(name), clause.modifiers().stream())
                                        .toList()),
                        clause,
                        condition);
        }
    }

    private void integers(String name, Clause clause, String label) {
        row(
                name,
                clause.position(),
                clause.labelled(label).stream()
                        .map(value -> "(long) " + Code.of(value))
                        .toList(),
                "");
    }

    private void variables(String name, Clause clause, String guard) {
        for (Variable variable : clause.variables()) {
            add(name, variable, new Section(code, variable, guard), guard);
            LengthSubscripts.asSection(clause.kind(), variable)
                    .filter(this::isHarmless)
                    .ifPresent(section -> {
                        String plain = Dialect.isPointerOrArray(Code.of(section.base()));
                        String both = code.let(guard.isEmpty() ? plain : plain + " && " + guard);
                        add(name + ",length", section, new Section(code, section, both), both);
                    });
            if (variable.declaredLength()) {
                Expression length =
                        Objects.requireNonNull(variable.ranges().getFirst().length());
                row("parameter", variable.position(), List.of(), variable.base().text() + "[0:" + length.text() + "]");
            }
        }
    }

    /** Whether evaluating it too changes nothing, and compiles whatever its types are. */
    private boolean isHarmless(Variable section) {
        List<Token> written = section.written().tokens();
        return (code.dialect() == Dialect.C || section.ranges().size() == 1)
                && IntStream.range(1, written.size())
                        .noneMatch(at -> written.get(at).is("++")
                                || written.get(at).is("--")
                                || (written.get(at).is("(")
                                        && written.get(at - 1).isWord()));
    }

    /** When {@code guard} is false nothing is evaluated, so that {@code if(p)} protects {@code p->a[0:p->n]}. */
    void add(String name, Variable variable, Section section, String guard) {
        List<String> described = new ArrayList<>(section.storage());
        for (int dimension = 0; dimension < section.ranges().size(); dimension++) {
            Expression length = section.ranges().get(dimension).length();
            String element = section.element(dimension);
            described.add(section.lower(dimension));
            described.add(length == null ? REST : "(long) " + Code.of(length));
            described.add(Dialect.sizeOf(element));
            described.add(code.dialect().isPointer(element));
        }
        row(
                name,
                variable.position(),
                described.stream()
                        .map(value -> guard.isEmpty() ? value : guard + " ? " + value + " : 0")
                        .toList(),
                variable.base().text());
    }

    private void row(String name, Position where, List<String> rowValues, String rowText) {
        text.append(name).append(' ').append(where.line() == position.line() ? where.column() : 0);
        text.append(' ')
                .append(rowValues.size())
                .append(rowText.isEmpty() ? "" : " " + rowText)
                .append('\n');
        values.addAll(rowValues);
    }
}
