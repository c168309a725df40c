package org.accrun.frontend.rewrite;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.frontend.directive.Clause;
import org.accrun.frontend.directive.ClauseKind;
import org.accrun.frontend.directive.Directive;
import org.accrun.frontend.directive.Expression;
import org.accrun.frontend.directive.Token;
import org.accrun.frontend.directive.TokenRuns;
import org.accrun.frontend.directive.Variable;

/**
 * Programs written for nvc say {@code copy(a[n])} for {@code copy(a[0:n])}. To the specification that is one element, so
 * it is read their way here only under {@code -gpu=implicitsections}, or where the construct subscripts the array and never in that
 * way. The runtime gets both readings of the rest.
 */
final class LengthSubscripts {
    private static final Set<ClauseKind> MAPPING =
            Set.of(ClauseKind.COPY, ClauseKind.COPYIN, ClauseKind.COPYOUT, ClauseKind.CREATE);

    private static final Set<ClauseKind> USING = Set.of(
            ClauseKind.PRESENT,
            ClauseKind.NO_CREATE,
            ClauseKind.DELETE,
            ClauseKind.HOST,
            ClauseKind.DEVICE,
            ClauseKind.DEVICE_RESIDENT);

    private final TranslationUnit unit;
    private final int pragma;
    private final Directive directive;
    private final Consumer<Diagnostic> warnings;

    private LengthSubscripts(TranslationUnit unit, int pragma, Directive directive, Consumer<Diagnostic> warnings) {
        this.unit = unit;
        this.pragma = pragma;
        this.directive = directive;
        this.warnings = warnings;
    }

    /** The section that PGI would read, if the variable ends in subscripts. */
    static Optional<Variable> asSection(ClauseKind clause, Variable variable) {
        List<Token> written = variable.base().tokens();
        Deque<Variable.Range> ranges = new ArrayDeque<>();
        int end = written.size();
        for (int at = end - 2; at > 0; at--) {
            if (written.get(at).is("[") && at + 2 < end && TokenRuns.closing(written, at) == end - 1) {
                ranges.push(new Variable.Range(null, new Expression(written.subList(at + 1, end - 1))));
                end = at;
            }
        }
        return ranges.isEmpty() || !variable.ranges().isEmpty() || !(MAPPING.contains(clause) || USING.contains(clause))
                ? Optional.empty()
                : Optional.of(
                        new Variable(variable.written(), new Expression(written.subList(0, end)), List.copyOf(ranges)));
    }

    static Directive complete(TranslationUnit unit, int pragma, Directive directive, Consumer<Diagnostic> warnings) {
        if (unit.tokens().mentions("__accrun_implicit_sections")) {
            return new Directive(
                    directive.kind(),
                    directive.position(),
                    directive.clauses().stream()
                            .map(clause -> clause.withVariables(clause.variables().stream()
                                    .map(variable ->
                                            asSection(clause.kind(), variable).orElse(variable))
                                    .toList()))
                            .toList());
        }
        return switch (directive.kind()) {
            case DATA, PARALLEL, PARALLEL_LOOP, KERNELS, KERNELS_LOOP -> {
                LengthSubscripts subscripts = new LengthSubscripts(unit, pragma, directive, warnings);
                yield new Directive(
                        directive.kind(),
                        directive.position(),
                        directive.clauses().stream().map(subscripts::complete).toList());
            }
            default -> directive;
        };
    }

    private Clause complete(Clause clause) {
        return MAPPING.contains(clause.kind())
                ? clause.withVariables(
                        clause.variables().stream().map(this::complete).toList())
                : clause;
    }

    private Variable complete(Variable variable) {
        List<Token> written = variable.base().tokens();
        if (!variable.ranges().isEmpty()
                || written.size() < 4
                || !written.get(1).is("[")
                || TokenRuns.closing(written, 1) != written.size() - 1) {
            return variable;
        }
        Expression array = new Expression(written.subList(0, 1));
        Expression length = new Expression(written.subList(2, written.size() - 1));
        if (length.literal().orElse(2) < 2 || !usesOtherElementsOnly(array.text(), length)) {
            return variable;
        }
        warnings.accept(Diagnostic.warning(
                        variable.position(),
                        variable.base().text()
                                + " is one element in OpenACC; the construct uses others, so accrun takes it, as nvc does, for "
                                + array.text() + "[0:" + length.text() + "]")
                .about(array.text()));
        return new Variable(variable.written(), array, List.of(new Variable.Range(null, length)));
    }

    private boolean usesOtherElementsOnly(String array, Expression subscript) {
        Tokens tokens = unit.tokens();
        int end = unit.statements().after(pragma, directive.kind().spelling(), directive.position());
        List<String> same = subscript.tokens().stream().map(Token::text).toList();
        boolean used = false;
        for (int at = pragma + 1; at < end; at++) {
            if (tokens.get(at).is(array) && tokens.get(at + 1).is("[")) {
                List<String> other = tokens.range(at + 2, tokens.closing(at + 1) - 1).stream()
                        .map(Token::text)
                        .toList();
                if (other.equals(same)) {
                    return false;
                }
                used = true;
            }
        }
        return used;
    }
}
