package org.accrun.frontend.rewrite;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.directive.Clause;
import org.accrun.frontend.directive.ClauseKind;
import org.accrun.frontend.directive.Directive;
import org.accrun.frontend.directive.DirectiveParser;
import org.accrun.frontend.directive.Expression;
import org.accrun.frontend.directive.Token;

/** A {@code loop} directive, or the loop of a combined construct: its private variables and its markers. */
final class LoopConstruct {
    /** A loop has one shape on all devices. Of the clauses that follow {@code device_type}, it takes this type's, apart from its mode. */
    static final String TUNED_FOR = "nvidia";

    private static final List<ClauseKind> MARKED = List.of(
            ClauseKind.INDEPENDENT,
            ClauseKind.AUTO,
            ClauseKind.SEQ,
            ClauseKind.GANG,
            ClauseKind.WORKER,
            ClauseKind.VECTOR);

    private final TranslationUnit unit;
    private final int pragma;
    private final Directive directive;
    private final Map<String, String> modes = new LinkedHashMap<>();
    private final List<ForLoop> nest = new ArrayList<>();

    LoopConstruct(TranslationUnit unit, int pragma, Directive written) {
        this.unit = unit;
        this.pragma = pragma;
        this.directive = written.forDevice(TUNED_FOR);
        written.all(ClauseKind.DEVICE_TYPE).stream()
                .flatMap(clause -> clause.deviceTypes().stream())
                .filter(type -> !type.equals("*"))
                .forEach(type -> modes.put(type, mode(written.forDevice(type))));
        modes.put("*", mode(written.forDevice("*")));
        nest.add(ForLoop.at(unit, pragma + 1)
                .orElseThrow(() ->
                        Failure.program(directive.position(), "this directive must be followed by a 'for' loop")));
        directive
                .find(ClauseKind.COLLAPSE)
                .ifPresent(clause -> descend(clause, clause.value().literal()));
        directive
                .find(ClauseKind.TILE)
                .ifPresent(clause ->
                        descend(clause, OptionalInt.of(clause.arguments().size())));
    }

    private static String mode(Directive directive) {
        return Stream.of(ClauseKind.INDEPENDENT, ClauseKind.AUTO, ClauseKind.SEQ)
                .filter(directive::has)
                .map(ClauseKind::spelling)
                .findFirst()
                .orElse("unspecified");
    }

    /** When only clang knows the count, the directive is taken to cover all loops that are tightly nested. */
    private void descend(Clause clause, OptionalInt count) {
        while (nest.size() < count.orElse(Integer.MAX_VALUE)) {
            Optional<ForLoop> inner = nest.getLast().inner(unit, count.isEmpty());
            if (inner.isPresent()) {
                nest.add(inner.get());
            } else if (count.isEmpty()) {
                return;
            } else {
                throw Failure.program(
                        clause.position(),
                        "'" + clause.word().text() + "' needs " + count.getAsInt() + " nested loops, but there "
                                + (nest.size() == 1 ? "is only one" : "are only " + nest.size()));
            }
        }
    }

    void rewrite() {
        ForLoop loop = nest.getFirst();
        dropOtherPragmas(loop);
        int id = unit.nextLoopId();
        Code code = new Code(unit);
        ReductionClauses.mark(code, id, directive);
        shape(code, id);
        String words =
                MARKED.stream().filter(directive::has).map(ClauseKind::spelling).collect(Collectors.joining(" "));
        Set<String> distinct = Set.copyOf(modes.values());
        if (distinct.size() > 1) {
            words += modes.entrySet().stream()
                    .map(own -> " " + own.getKey() + "=" + own.getValue())
                    .collect(Collectors.joining());
        }
        code.add("__accrun_loop(" + id + ", \"" + words + "\");");
        code.add("_Pragma(\"clang loop pipeline_initiation_interval(" + id + ")\")");
        new PrivateVariables(unit, directive, nest).declare(code, distinct.equals(Set.of("seq")));
    }

    /** Hints for other compilers would come between the markers and the loop. */
    private void dropOtherPragmas(ForLoop loop) {
        Tokens tokens = unit.tokens();
        for (int at = pragma + 1; at < loop.keyword(); at++) {
            if (tokens.get(at).isPragma("acc")) {
                throw Failure.program(
                        DirectiveParser.parse(tokens.get(at), unit.sources(), _ -> {})
                                .position(),
                        "this loop already has a directive, on line "
                                + directive.position().line() + "; merge the two");
            }
            if (tokens.get(at).kind() == Token.Kind.PRAGMA) {
                unit.edits().replace(at, "");
            }
        }
        for (int at = pragma - 1; tokens.get(at).kind() == Token.Kind.PRAGMA; at--) {
            if (Stream.of("unroll", "nounroll", "GCC unroll", "clang loop").anyMatch(tokens.get(at)::isPragma)) {
                unit.edits().replace(at, "");
            }
        }
    }

    private void shape(Code code, int id) {
        Optional<Expression> dimension = directive
                .find(ClauseKind.GANG)
                .flatMap(gang -> gang.labelled("dim").stream().findFirst());
        Optional<Expression> collapse = directive.find(ClauseKind.COLLAPSE).map(Clause::value);
        List<Expression> tile = directive
                .find(ClauseKind.TILE)
                .map(clause -> clause.labelled(""))
                .orElse(List.of());
        if (dimension.isEmpty() && collapse.isEmpty() && tile.isEmpty()) {
            return;
        }
        collapse.filter(count -> count.literal().isEmpty())
                .ifPresent(count -> code.require(
                        Code.of(count) + " >= 1", count.position(), "'collapse' needs a positive number of loops"));
        StringJoiner arguments = new StringJoiner(", ", "__accrun_loop_shape(", ");");
        arguments.add(Integer.toString(id));
        arguments.add(dimension.map(LoopConstruct::integer).orElse("1"));
        arguments.add(collapse.map(LoopConstruct::integer).orElse(Integer.toString(nest.size())));
        arguments.add(Integer.toString(tile.size()));
        // A size that is not a constant is left to the schedule, like *.
        tile.forEach(size -> arguments.add(
                size.text().equals("*")
                        ? "0"
                        : Dialect.choose("__builtin_constant_p" + Code.of(size), integer(size), "0")));
        code.add(arguments.toString());
    }

    private static String integer(Expression value) {
        return "(int) " + Code.of(value);
    }
}
