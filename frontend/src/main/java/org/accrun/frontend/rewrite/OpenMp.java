package org.accrun.frontend.rewrite;

import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Region;
import org.accrun.frontend.directive.Clause;
import org.accrun.frontend.directive.ClauseKind;
import org.accrun.frontend.directive.OpenMpDirective;
import org.accrun.frontend.directive.Token;
import org.accrun.frontend.directive.Variable;

/**
 * The user's OpenMP, which is left to clang. On Sulong, a parallel loop that cannot tell how it is run becomes a region instead,
 * since those run in vectors. A directive in or on an OpenACC construct is removed.
 */
final class OpenMp {
    private static final Set<String> PARALLEL_LOOPS = Set.of("parallel for", "parallel for simd", "parallel loop");
    private static final Set<String> WORKSHARING_LOOPS = Set.of("for", "for simd", "loop");
    private static final Set<String> ON_LOOPS = Set.of("parallel for", "parallel for simd", "parallel loop", "simd");
    private static final Set<String> EXCLUSIVE = Set.of("critical", "ordered", "master", "masked");
    /** What may stand before a parenthesis in a plain loop, besides libm's functions. */
    private static final Pattern NO_CALL = Pattern.compile(
            "for|if|else|while|switch|return|sizeof|int|long|float|double|unsigned|l?abs|min|max|f(min|max)[fl]?");

    private final TranslationUnit unit;
    private final StructuredBindings bindings;
    private final Consumer<Diagnostic> warnings;
    private final boolean hasTeams;
    private final boolean hasThreadPrivate;
    private int regionEnd = -1;
    private int teamEnd = -1;

    OpenMp(TranslationUnit unit, StructuredBindings bindings, boolean hasTeams, Consumer<Diagnostic> warnings) {
        this.hasTeams = hasTeams;
        this.bindings = bindings;
        this.unit = unit;
        this.warnings = warnings;
        this.hasThreadPrivate = unit.tokens().range(0, unit.tokens().size() - 1).stream()
                .anyMatch(token -> token.isPragma("omp threadprivate"));
    }

    void rewrite(int pragma, boolean insideOpenAcc) {
        Token token = unit.tokens().get(pragma);
        Token next = unit.tokens().get(pragma + 1);
        if (token.isPragma("omp atomic")) {
            return;
        }
        if (insideOpenAcc || pragma <= regionEnd) {
            OpenMpDirective directive = parse(pragma);
            if (insideOpenAcc && EXCLUSIVE.contains(directive.name())) {
                warn(directive, "has no effect inside an OpenACC construct; use 'acc atomic' or a reduction");
            }
            remove(pragma, directive, true);
        } else if (next.isPragma("acc") && ON_LOOPS.contains(parse(pragma).name())) {
            // Code for either standard has a directive of each on one loop, and clang takes nothing between its own and
            // the loop.
            if (next.isPragma("acc loop") && token.isPragma("omp parallel")) {
                warn(parse(pragma), "runs on one thread, because the loop has an OpenACC directive too");
            }
            remove(pragma, parse(pragma), false);
        } else if (token.isPragma("omp target")) {
            if (!token.text().matches(".*target\\s+((enter|exit)\\s+)?(data|update)\\b.*")) {
                warn(parse(pragma), "runs on the host; accrun offloads only OpenACC");
            }
        } else if (token.isPragma("omp parallel") && !hasTeams) {
            parallel(pragma, parse(pragma));
        }
    }

    private void parallel(int pragma, OpenMpDirective directive) {
        int end = end(pragma, directive);
        int loopPragma = PARALLEL_LOOPS.contains(directive.name())
                ? pragma
                : directive.name().equals("parallel")
                        ? soleLoopDirective(pragma).orElse(-1)
                        : -1;
        OpenMpDirective whole = loopPragma > pragma ? directive.with(parse(loopPragma)) : directive;
        if (loopPragma >= 0 && pragma > teamEnd && isPlain(whole, loopPragma, end)) {
            regionEnd = end;
            unit.edits().replace(pragma, "");
            bindings.pass(pragma, end);
            ComputeConstruct.rewrite(unit, pragma, end, whole.asParallelLoop(), Region.Construct.OMP_PARALLEL);
            return;
        }
        teamEnd = Math.max(teamEnd, end);
        Position position = directive.position();
        int loopLine = loopPragma < 0 ? 0 : unit.tokens().get(loopPragma + 1).line();
        unit.edits()
                .enclose(
                        pragma - 1,
                        end,
                        new Code(unit)
                                .add("__accrun_next_team(" + Code.literal(Code.bytesOf(position.file())) + ", "
                                        + position.line() + ", " + loopLine + ");"));
    }

    private OpenMpDirective parse(int pragma) {
        return OpenMpDirective.parse(unit.tokens().get(pragma), unit.sources());
    }

    /** The {@code omp for} that is the whole statement of an {@code omp parallel}. */
    private OptionalInt soleLoopDirective(int pragma) {
        List<Integer> statements = unit.statements().children(pragma + 1);
        return statements.size() == 1
                        && unit.tokens().get(statements.getFirst()).isPragma("omp")
                        && WORKSHARING_LOOPS.contains(
                                parse(statements.getFirst()).name())
                ? OptionalInt.of(statements.getFirst())
                : OptionalInt.empty();
    }

    private int end(int pragma, OpenMpDirective directive) {
        return unit.statements().after(pragma, "omp " + directive.name(), directive.position());
    }

    /** Whether nothing in the loop can learn of its thread, or needs more than a region has. */
    private boolean isPlain(OpenMpDirective directive, int loopPragma, int end) {
        if (hasThreadPrivate
                || !directive.otherClause().isEmpty()
                || !directive.names(ClauseKind.FIRSTPRIVATE).isEmpty()) {
            return false;
        }
        for (int at = loopPragma + 1; at <= end; at++) {
            Token token = unit.tokens().get(at);
            boolean calls = token.isWord()
                    && unit.tokens().get(at + 1).is("(")
                    && !NO_CALL.matcher(token.text()).matches()
                    && !MathFunction.isInLibm(token.text());
            if (calls
                    || token.is("new")
                    || token.is("throw")
                    || token.isPragma("acc")
                    || (token.isPragma("omp") && !token.isPragma("omp atomic") && !token.isPragma("omp simd"))) {
                return false;
            }
        }
        return true;
    }

    private void warn(OpenMpDirective directive, String message) {
        warnings.accept(Diagnostic.warning(directive.position(), "'omp " + directive.name() + "' " + message));
    }

    /** The one thread still gets its own copy of each private variable. */
    private void remove(int pragma, OpenMpDirective directive, boolean insideRegion) {
        unit.edits().replace(pragma, "");
        Code code = new Code(unit);
        Set<String> declared = new HashSet<>();
        for (Clause clause : directive.clauses()) {
            for (Variable variable : clause.variables()) {
                if (clause.kind() == ClauseKind.PRIVATE
                        && declared.add(variable.base().text())) {
                    PrivateVariables.redeclare(code, variable);
                } else if (clause.kind() == ClauseKind.FIRSTPRIVATE
                        && declared.add(variable.base().text())) {
                    PrivateVariables.copy(code, variable);
                }
            }
        }
        if (!code.isEmpty()) {
            unit.edits().enclose(pragma, end(pragma, directive), code);
        }
        if (insideRegion && unit.tokens().get(pragma + 1).is("for")) {
            ForLoop.at(unit, pragma + 1).ifPresent(loop -> PrivateVariables.declareCounters(unit, loop, declared));
        }
    }
}
