package org.accrun.frontend.directive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;

/** Parses a {@code #pragma acc} line. */
public final class DirectiveParser {
    private DirectiveParser() {}

    public static Directive parse(Token pragma, SourceFiles sources, Consumer<Diagnostic> warnings) {
        List<Token> tokens = sources.tokens(pragma);
        List<WrittenClause> words = WrittenClause.of(tokens);
        if (words.isEmpty()) {
            throw Failure.program(tokens.get(1).position(), "'#pragma acc' needs a directive, such as 'parallel loop'");
        }
        if (words.size() > 1
                && words.getFirst().name().equals("data")
                && words.get(1).name().equals("update")) {
            warnings.accept(Diagnostic.warning(
                    words.getFirst().word().position(),
                    "'data update' is not OpenACC; accrun takes it, as nvc does, for 'update'"));
            words = words.subList(1, words.size());
        }
        DirectiveKind kind = kind(words);
        int nameLength = kind.spelling().contains(" ") ? 2 : 1;
        List<Clause> clauses = new ArrayList<>();
        for (WrittenClause word : words.subList(0, nameLength)) {
            ownArgument(kind, word).ifPresent(clauses::add);
        }
        List<String> deviceTypes = List.of();
        for (WrittenClause word : words.subList(nameLength, words.size())) {
            ClauseKind named = clauseKind(kind, word.word());
            if (word.numbered()) {
                continue;
            }
            Clause clause = ClauseParser.parse(named, word, deviceTypes);
            deviceTypes = kind.groupsByDeviceType() ? clause.deviceTypes() : List.of();
            clauses.add(clause);
        }
        words.stream()
                .filter(WrittenClause::numbered)
                .findFirst()
                .ifPresent(
                        word -> warnings.accept(
                                Diagnostic.warning(
                                        word.word().position(),
                                        "'" + word.name()
                                                + "[...]' is not OpenACC, so accrun chooses these levels and sizes itself; the portable spellings are gang(dim:2) and num_gangs(x, y)")));
        Directive directive = new Directive(kind, words.getFirst().word().position(), clauses);
        ClauseRules.check(directive);
        return directive;
    }

    private static DirectiveKind kind(List<WrittenClause> words) {
        String first = words.getFirst().name();
        String both = words.size() > 1 ? first + " " + words.get(1).name() : first;
        List<String> names = Arrays.stream(DirectiveKind.values())
                .map(DirectiveKind::spelling)
                .toList();
        String name = names.contains(both) ? both : first;
        for (DirectiveKind kind : DirectiveKind.values()) {
            if (kind.spelling().equals(name)) {
                return kind;
            }
        }
        String suggestion =
                switch (first) {
                    case "enter", "exit" -> "; did you mean '" + first + " data'?";
                    case "for" -> "; did you mean 'loop'?";
                    default -> Spelling.suggestion(first, names);
                };
        throw Failure.program(
                words.getFirst().word().position(),
                "unknown OpenACC directive '" + first + "'"
                        + (suggestion.isEmpty() ? Spelling.suggestion(both, names) : suggestion));
    }

    private static Optional<Clause> ownArgument(DirectiveKind kind, WrittenClause name) {
        if (kind == DirectiveKind.WAIT
                || kind == DirectiveKind.CACHE
                || (kind == DirectiveKind.ROUTINE && name.inside() != null)) {
            return Optional.of(ClauseParser.parse(ClauseKind.valueOf(kind.name()), name, List.of()));
        }
        if (name.inside() != null) {
            throw Failure.program(
                    name.word().position(), "'" + kind.spelling() + "' takes clauses, not arguments in parentheses");
        }
        return Optional.empty();
    }

    private static ClauseKind clauseKind(DirectiveKind directive, Token word) {
        Optional<ClauseKind> named = ClauseKind.named(word.text());
        Set<ClauseKind> allowed = directive.clauses();
        if (named.isEmpty()) {
            List<String> candidates =
                    new ArrayList<>(allowed.stream().map(ClauseKind::spelling).toList());
            if (allowed.contains(ClauseKind.SELF) && !directive.hasLoop()) {
                candidates.add("loop");
            }
            throw Failure.program(
                    word.position(),
                    "unknown clause '" + word.text() + "' on '" + directive.spelling() + "'"
                            + Spelling.suggestion(word.is("for") ? "loop" : word.text(), candidates));
        }
        ClauseKind kind = named.get();
        if (!allowed.contains(kind)) {
            throw Failure.program(
                    word.position(),
                    "'" + word.text() + "' is not allowed on '" + directive.spelling() + "'" + homes(kind));
        }
        return directive == DirectiveKind.UPDATE && kind == ClauseKind.SELF ? ClauseKind.HOST : kind;
    }

    private static String homes(ClauseKind clause) {
        String homes = Arrays.stream(DirectiveKind.values())
                .filter(kind -> kind.clauses().contains(clause) && (kind == DirectiveKind.LOOP || !kind.hasLoop()))
                .map(kind -> "'" + kind.spelling() + "'")
                .collect(Collectors.joining(", "));
        return homes.isEmpty() ? "" : "; it belongs on " + homes;
    }
}
