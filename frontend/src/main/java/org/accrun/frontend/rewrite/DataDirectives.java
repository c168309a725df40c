package org.accrun.frontend.rewrite;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.directive.Clause;
import org.accrun.frontend.directive.ClauseKind;
import org.accrun.frontend.directive.Directive;
import org.accrun.frontend.directive.Variable;

/** The {@code data} construct, and the directives that have no block. */
final class DataDirectives {
    private static final List<ClauseKind> ONLY_IN_FUNCTIONS =
            List.of(ClauseKind.COPY, ClauseKind.COPYOUT, ClauseKind.PRESENT);

    private DataDirectives() {}

    /** Code that enters a construct. It is left when the enclosing block is, by whatever way. */
    static Code begin(TranslationUnit unit, String name, Directive directive, int pragma, int end) {
        Code code = new Code(unit);
        String call = "__accrun_begin(" + Site.of(code, name, directive, unit.scope(pragma, end)) + ")";
        code.declare("long __attribute__((cleanup(__accrun_end)))", "", call);
        return code;
    }

    static void construct(TranslationUnit unit, int pragma, int end, Directive directive) {
        unit.edits().enclose(pragma, end, begin(unit, "data", directive, pragma, end));
    }

    static void executable(TranslationUnit unit, int pragma, Directive directive) {
        if (unit.tokens().scope(pragma) == Tokens.Scope.FILE) {
            atStartUp(unit, pragma, directive);
            return;
        }
        checkNotSoleStatement(unit, pragma, directive);
        unit.edits().insertAfter(pragma, call(unit, directive));
    }

    static void declare(TranslationUnit unit, int pragma, Directive directive) {
        if (unit.tokens().scope(pragma) == Tokens.Scope.FUNCTION) {
            checkNotSoleStatement(unit, pragma, directive);
            unit.edits()
                    .insertAfter(
                            pragma,
                            begin(
                                            unit,
                                            "declare",
                                            directive,
                                            pragma,
                                            unit.tokens().closing(unit.tokens().parent(pragma)))
                                    .toString());
            return;
        }
        for (Clause clause : directive.clauses()) {
            if (ONLY_IN_FUNCTIONS.contains(clause.kind())) {
                throw Failure.program(
                        clause.position(),
                        "'" + clause.word().text()
                                + "' is not allowed on a 'declare' at file scope; use 'copyin' or 'create'");
            }
        }
        atStartUp(unit, pragma, directive);
    }

    /** The directive is a hint, so clang only checks its names and bounds. */
    static void cache(TranslationUnit unit, int pragma, Directive directive) {
        Code code = new Code(unit);
        for (Variable variable : directive.variables(ClauseKind.CACHE)) {
            code.add("(void) sizeof(&" + Code.of(variable.base())
                    + "[0]".repeat(variable.ranges().size()) + ");");
            variable.ranges().stream()
                    .flatMap(range -> Stream.of(range.lower(), range.length()))
                    .filter(Objects::nonNull)
                    .forEach(bound -> code.add("(void) sizeof" + Code.of(bound) + ";"));
        }
        if (isSoleStatement(unit, pragma)) {
            unit.edits().enclose(pragma, unit.statements().after(pragma, "cache", directive.position()), code);
        } else {
            unit.edits().insertAfter(pragma, code.toString());
        }
    }

    private static String call(TranslationUnit unit, Directive directive) {
        Code code = new Code(unit);
        String arguments = Site.of(code, directive.kind().spelling().replace(' ', '_'), directive, "");
        return "{ " + code + "__accrun_directive(" + arguments + "); }";
    }

    /** Outside a class, in C++ it runs in order with the initialisers of the variables that it names. */
    private static void atStartUp(TranslationUnit unit, int pragma, Directive directive) {
        String function = unit.freshName();
        String definition = "static void " + function + "(void) " + call(unit, directive);
        unit.edits()
                .insertAfter(
                        pragma,
                        unit.dialect() == Dialect.C || unit.tokens().scope(pragma) == Tokens.Scope.CLASS
                                ? "__attribute__((constructor, used)) " + definition
                                : definition + " __attribute__((unused)) static const int " + unit.freshName() + " = ("
                                        + function + "(), 0);");
    }

    private static boolean isSoleStatement(TranslationUnit unit, int pragma) {
        return List.of(")", "else", "do").contains(unit.tokens().before(pragma).text());
    }

    /** A compiler without OpenACC would take the next statement as the body. */
    private static void checkNotSoleStatement(TranslationUnit unit, int pragma, Directive directive) {
        if (isSoleStatement(unit, pragma)) {
            throw Failure.program(
                    directive.position(),
                    "'" + directive.kind().spelling()
                            + "' cannot be the body of an if, else or loop by itself; put braces around the body");
        }
    }
}
