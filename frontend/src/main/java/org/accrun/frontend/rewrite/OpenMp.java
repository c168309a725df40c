package org.accrun.frontend.rewrite;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Region;
import org.accrun.frontend.directive.Clause;
import org.accrun.frontend.directive.ClauseKind;
import org.accrun.frontend.directive.OpenMpDirective;
import org.accrun.frontend.directive.Spelling;
import org.accrun.frontend.directive.Token;
import org.accrun.frontend.directive.Variable;

/** The user's OpenMP. A parallel loop becomes a region; every other directive is removed, so that one thread runs its code. */
final class OpenMp {
    private static final Set<String> PARALLEL_LOOPS = Set.of("parallel for", "parallel for simd", "parallel loop");
    private static final Set<String> WORKSHARING_LOOPS = Set.of("for", "for simd", "loop");
    private static final Set<String> NO_LOSS = Set.of("simd", "declare simd", "unroll", "tile", "nothing");
    private static final Set<String> EXCLUSIVE = Set.of("critical", "ordered", "master", "masked");
    private static final List<String> WITH_BLOCK = List.of(
            "parallel",
            "for",
            "simd",
            "loop",
            "sections",
            "section",
            "single",
            "task",
            "taskloop",
            "taskgroup",
            "teams",
            "distribute",
            "critical",
            "master",
            "masked",
            "scope",
            "target",
            "ordered");
    private static final List<String> WITHOUT_BLOCK = List.of(
            "barrier",
            "flush",
            "taskwait",
            "taskyield",
            "threadprivate",
            "declare",
            "begin",
            "end",
            "cancel",
            "cancellation",
            "requires",
            "scan",
            "allocate",
            "depobj",
            "unroll",
            "tile",
            "nothing",
            "assume",
            "assumes",
            "metadirective",
            "dispatch",
            "interop",
            "error",
            "atomic");
    private static final Set<String> ATOMIC_WORDS =
            Set.of("omp", "atomic", "read", "write", "update", "capture", "compare");

    private final Unit unit;
    private final StructuredBindings bindings;
    private final Consumer<Diagnostic> warnings;
    private final boolean hasThreadPrivate;
    private int regionEnd = -1;
    private int warnedUntil = -1;

    OpenMp(Unit unit, StructuredBindings bindings, Consumer<Diagnostic> warnings) {
        this.bindings = bindings;
        this.unit = unit;
        this.warnings = warnings;
        this.hasThreadPrivate = unit.tokens().range(0, unit.tokens().size() - 1).stream()
                .anyMatch(token -> token.isPragma("omp threadprivate"));
    }

    void rewrite(int pragma, boolean insideOpenAcc) {
        Token token = unit.tokens().get(pragma);
        if (token.isPragma("omp atomic")) {
            // Without its memory order, for which clang would call OpenMP's library.
            String words = Arrays.stream(token.text().split("[ ,]"))
                    .filter(ATOMIC_WORDS::contains)
                    .collect(Collectors.joining(" "));
            unit.edits().insertAfter(pragma, "_Pragma(\"" + words + "\")");
            return;
        }
        OpenMpDirective directive = parse(pragma);
        if (insideOpenAcc || pragma <= regionEnd) {
            if (insideOpenAcc && EXCLUSIVE.contains(directive.name())) {
                warn(pragma, directive, "has no effect inside an OpenACC construct; use 'acc atomic' or a reduction");
            }
            remove(pragma, directive, true);
        } else if (PARALLEL_LOOPS.contains(directive.name())) {
            parallelLoop(pragma, pragma, directive);
        } else if (directive.name().equals("parallel")
                && soleLoopDirective(pragma).isPresent()) {
            int inner = soleLoopDirective(pragma).getAsInt();
            parallelLoop(pragma, inner, directive.with(parse(inner)));
        } else {
            oneThread(pragma, directive, "; accrun runs only 'omp parallel for' loops in parallel");
        }
    }

    private OpenMpDirective parse(int pragma) {
        OpenMpDirective directive = OpenMpDirective.parse(unit.tokens().get(pragma), unit.sources());
        String first = directive.firstWord();
        if (!WITH_BLOCK.contains(first) && !WITHOUT_BLOCK.contains(first)) {
            throw Failure.program(
                    directive.position(),
                    "unknown OpenMP directive '" + first + "'"
                            + Spelling.suggestion(
                                    first,
                                    Stream.concat(WITH_BLOCK.stream(), WITHOUT_BLOCK.stream())
                                            .toList()));
        }
        return directive;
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

    private void parallelLoop(int pragma, int loopPragma, OpenMpDirective directive) {
        int end = end(pragma, directive);
        Optional<String> obstacle = obstacle(directive, loopPragma, end);
        if (obstacle.isPresent()) {
            oneThread(pragma, parse(pragma), ", because " + obstacle.get());
        } else {
            regionEnd = end;
            bindings.pass(pragma, end);
            ComputeConstruct.rewrite(unit, pragma, end, directive.asParallelLoop(), Region.Construct.OMP_PARALLEL);
        }
    }

    private Optional<String> obstacle(OpenMpDirective directive, int loopPragma, int end) {
        if (hasThreadPrivate) {
            return Optional.of("this file has 'threadprivate' variables");
        }
        if (!directive.otherClause().isEmpty()) {
            return Optional.of("of its '" + directive.otherClause() + "' clause");
        }
        if (!Collections.disjoint(directive.names(ClauseKind.FIRSTPRIVATE), directive.names(ClauseKind.LASTPRIVATE))) {
            return Optional.of("a variable is both 'firstprivate' and 'lastprivate'");
        }
        for (int at = loopPragma + 1; at <= end; at++) {
            Token token = unit.tokens().get(at);
            if (token.isPragma("acc")) {
                return Optional.of("of the OpenACC directive on line " + token.line());
            }
            if (token.isPragma("omp")
                    && !token.isPragma("omp atomic")
                    && !token.isPragma("omp simd")
                    && !PARALLEL_LOOPS.contains(parse(at).name())) {
                return Optional.of("of the 'omp " + parse(at).name() + "' on line " + token.line());
            }
        }
        return Optional.empty();
    }

    private void oneThread(int pragma, OpenMpDirective directive, String cause) {
        if (!NO_LOSS.contains(directive.name())) {
            warn(pragma, directive, (hasBlock(directive) ? "runs on one thread" : "has no effect") + cause);
        }
        remove(pragma, directive, false);
        if (EXCLUSIVE.contains(directive.name()) && hasBlock(directive)) {
            // No device can make this call, so a parallel loop that gets here through a function does not race.
            unit.edits().enclose(pragma, end(pragma, directive), new Code(unit).add("__accrun_one_thread();"));
        }
    }

    private static boolean hasBlock(OpenMpDirective directive) {
        return WITH_BLOCK.contains(directive.firstWord())
                && !directive.name().endsWith("enter data")
                && !directive.name().endsWith("exit data")
                && !List.of("update", "depend", "doacross").contains(directive.otherClause());
    }

    /** One warning covers the directives inside. */
    private void warn(int pragma, OpenMpDirective directive, String message) {
        if (pragma > warnedUntil) {
            warnings.accept(Diagnostic.warning(directive.position(), "'omp " + directive.name() + "' " + message));
            warnedUntil = hasBlock(directive) ? end(pragma, directive) : pragma;
        }
    }

    /** The one thread still gets its own copy of each private variable. */
    private void remove(int pragma, OpenMpDirective directive, boolean insideRegion) {
        Code code = new Code(unit);
        Set<String> declared = new HashSet<>(directive.names(ClauseKind.LASTPRIVATE));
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
