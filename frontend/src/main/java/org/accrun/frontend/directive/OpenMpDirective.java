package org.accrun.frontend.directive;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;

/**
 * One {@code #pragma omp} line, parsed as far as accrun acts on it.
 *
 * @param name its words, such as {@code parallel for simd}
 * @param clauses those that have a counterpart in OpenACC
 * @param otherClause the first clause that a parallel loop cannot honour, or empty
 */
public record OpenMpDirective(String name, Position position, List<Clause> clauses, String otherClause) {
    private static final Set<String> LATER_WORDS = Set.of(
            "parallel",
            "for",
            "simd",
            "loop",
            "sections",
            "teams",
            "distribute",
            "taskloop",
            "master",
            "masked",
            "data",
            "enter",
            "exit",
            "target",
            "declare");
    private static final Set<String> WITHOUT_EFFECT_ON_RESULTS = Set.of(
            "shared", "schedule", "proc_bind", "nowait", "safelen", "simdlen", "aligned", "order", "nontemporal");

    public static OpenMpDirective parse(Token pragma, SourceFiles sources) {
        List<Token> tokens = sources.tokens(pragma);
        List<WrittenClause> words = WrittenClause.of(tokens);
        if (words.isEmpty()) {
            throw Failure.program(tokens.get(1).position(), "'#pragma omp' needs a directive, such as 'parallel for'");
        }
        StringBuilder name = new StringBuilder(words.getFirst().name());
        int at = 1;
        while (at < words.size() && LATER_WORDS.contains(words.get(at).name())) {
            name.append(' ').append(words.get(at++).name());
        }
        List<Clause> clauses = new ArrayList<>();
        String other = "";
        for (WrittenClause word : words.subList(at, words.size())) {
            Optional<Clause> clause = counterpart(word);
            clause.ifPresent(clauses::add);
            if (clause.isEmpty() && other.isEmpty() && !isHarmless(word)) {
                other = word.name();
            }
        }
        return new OpenMpDirective(name.toString(), words.getFirst().word().position(), clauses, other);
    }

    /** The variables in the clauses of one kind. */
    public List<String> names(ClauseKind kind) {
        return clauses.stream()
                .filter(clause -> clause.kind() == kind)
                .flatMap(clause -> clause.variables().stream())
                .map(variable -> variable.base().text())
                .toList();
    }

    /** This directive with the clauses of {@code inner} too. */
    public OpenMpDirective with(OpenMpDirective inner) {
        return new OpenMpDirective(
                name,
                position,
                Stream.concat(clauses.stream(), inner.clauses.stream()).toList(),
                otherClause.isEmpty() ? inner.otherClause : otherClause);
    }

    /** The OpenACC directive that means the same for a loop. OpenMP's library knows how many threads it is to have. */
    public Directive asParallelLoop() {
        List<Clause> all = new ArrayList<>(clauses);
        all.add(new Clause(ClauseKind.INDEPENDENT, word("independent"), List.of(), List.of(), List.of(), List.of()));
        if (all.stream().noneMatch(clause -> clause.kind() == ClauseKind.NUM_GANGS)) {
            all.add(ClauseParser.parse(
                    ClauseKind.NUM_GANGS,
                    new WrittenClause(word("num_threads"), false, List.of(word("__accrun_threads()"))),
                    List.of()));
        }
        return new Directive(DirectiveKind.PARALLEL_LOOP, position, all);
    }

    private Token word(String text) {
        return new Token(Token.Kind.WORD, text, 0, position.file(), position.line(), position.column());
    }

    private static Optional<Clause> counterpart(WrittenClause word) {
        List<Token> inside = Objects.requireNonNullElse(word.inside(), List.of());
        int colon = TokenRuns.indexOf(inside, ":");
        boolean understood =
                switch (word.name()) {
                    case "private", "firstprivate", "collapse", "if", "num_threads" -> colon < 0;
                    case "reduction" ->
                        colon < 0
                                || (colon == 1
                                        && ClauseParser.REDUCTION_OPERATORS.contains(
                                                inside.getFirst().text()));
                    default -> false;
                };
        return understood
                ? ClauseKind.named(word.name().equals("num_threads") ? "num_gangs" : word.name())
                        .map(kind -> ClauseParser.parse(kind, word, List.of()))
                : Optional.empty();
    }

    private static boolean isHarmless(WrittenClause word) {
        List<Token> inside = Objects.requireNonNullElse(word.inside(), List.of());
        return WITHOUT_EFFECT_ON_RESULTS.contains(word.name())
                || (word.name().equals("default")
                        && TokenRuns.count(inside, "shared") + TokenRuns.count(inside, "none") == 1);
    }
}
