package org.accrun.tests.fuzz;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One nest of loops. The loop at each level walks the dimension of that number. */
final class Nest {
    /** Who says that loops are independent. */
    enum Promises {
        NOBODY,
        SOME_LOOPS,
        /** As {@code parallel} needs, or every gang would run the whole nest. */
        OUTERMOST_LOOP
    }

    private final Dice dice;
    private final Expressions expressions;
    private final Statements statements;
    private final Promises promises;
    private final int rank;
    private final int nesting;
    private final StringBuilder declarations = new StringBuilder();
    private final StringBuilder digests = new StringBuilder();

    Nest(Dice dice, Expressions expressions, Statements statements, Promises promises, int rank) {
        this.dice = dice;
        this.expressions = expressions;
        this.statements = statements;
        this.promises = promises;
        this.rank = rank;
        this.nesting = dice.wild(60) ? dice.between(1, 2) : dice.pick(List.of(0, 0, 1));
    }

    /** Variables that the nest needs declared before the region. */
    String declarations() {
        return declarations.toString();
    }

    /** Statements that take in what those variables hold after the region, where that is defined. */
    String digests() {
        return digests.toString();
    }

    String generate(Scope scope) {
        List<Integer> dimensions =
                new ArrayList<>(IntStream.range(0, rank).boxed().toList());
        if (dice.chance(25)) {
            Collections.reverse(dimensions);
        }
        return loop(scope, dimensions);
    }

    private String loop(Scope outer, List<Integer> dimensions) {
        boolean outermost = dimensions.size() == rank;
        boolean promised =
                promises != Promises.NOBODY && ((outermost && promises == Promises.OUTERMOST_LOOP) || dice.chance(55));
        int covered = promised && dice.chance(35) ? dice.between(1, dimensions.size()) : 1;
        Scope scope = outer.inner();
        scope.jumps.clear();
        scope.jumps.add("continue");
        if (promised) {
            scope.assignable.clear();
            scope.scratch.clear();
        } else if (!outer.isPromised() && dice.wild(15)) {
            scope.jumps.add("break");
        }
        StringBuilder headers = new StringBuilder();
        for (int dimension : dimensions.subList(0, covered)) {
            String index = dice.name("i");
            headers.append(header(scope, index, covered == 1 ? outer.walks.values() : List.of()));
            scope.walks.put(dimension, index);
            if (promised || !dice.wild(15)) {
                scope.ties.put(dimension, new Scope.Tie(expressions.injection(index), promised));
            }
        }
        String start = "";
        String clauses = "";
        if (dice.chance(20)) {
            Value temporary = Value.held(dice.name("x"), dice.type());
            start = sharedTemporary(scope, temporary, promised);
            clauses = promised ? " private(" + temporary.text() + ")" : "";
        }
        String directive = promised
                ? directive(scope, outermost, covered) + clauses + "\n"
                : scope.jumps.contains("break") ? "" : plainDirective(scope);
        return directive + headers.toString().stripTrailing() + " {\n" + start
                + body(scope, dimensions.subList(covered, dimensions.size())) + "}\n";
    }

    /** A variable that every iteration assigns first. It is declared outside the region, unless that would be a race. */
    private String sharedTemporary(Scope scope, Value temporary, boolean promised) {
        String assignment = statements.assignment(scope, temporary);
        scope.addVariable(temporary);
        if (!promised && scope.isPromised()) {
            return temporary.type().text + " " + assignment;
        }
        declare(temporary.type(), temporary.text());
        return assignment;
    }

    private void declare(CType type, String name) {
        declarations.append(type.text).append(' ').append(name).append(" = 0;\n");
        digests.append(promises == Promises.NOBODY ? "digest(" + name + ");\n" : "");
    }

    private String header(Scope scope, String index, Collection<String> outerIndices) {
        CType type = dice.chance(70) ? CType.INT : dice.pick(List.of(CType.LONG, CType.UINT, CType.ULONG, CType.SHORT));
        List<String> forms = new ArrayList<>(Collections.nCopies(6, "0; # < n; #++"));
        forms.addAll(List.of(
                "1; # < n - 1; ++#",
                "0; # <= n - 1; # += 1",
                "0; # < n; # += 2",
                "1; n > #; # = # + 3",
                "n - 1; # > 0; #--",
                "0; # < n; # += pass + 1"));
        if (!type.wraps()) {
            forms.addAll(List.of("n - 1; # >= 0; #--", "n - 1; # >= 1; # -= 2", "n / 2; # < n - 3; #++"));
        }
        for (String other : outerIndices) {
            forms.addAll(List.of("0; # < " + other + "; #++", other + "; # < n; #++"));
        }
        boolean outside = dice.chance(25);
        if (outside) {
            declare(type, index);
        }

        scope.readable.add(new Value(index, type, RandomCase.MAX_EXTENT));
        return "for (" + (outside ? "" : type.text + " ")
                + ("# = " + dice.part(dice.pick(dice.wild(100) ? forms : forms.subList(0, 8)), forms.getFirst()))
                        .replace("#", index)
                + ")\n";
    }

    private String directive(Scope scope, boolean outermost, int covered) {
        String level =
                outermost ? dice.pick("", "", " gang") : scope.ties.size() == rank ? dice.pick("", " vector") : "";
        String shape = covered == 1
                ? ""
                : dice.chance(75)
                        ? " collapse(" + covered + ")"
                        : " tile(" + String.join(", ", Collections.nCopies(covered, dice.pick("2", "8", "*"))) + ")";
        return "#pragma acc loop independent" + dice.part(level, "") + shape + reductions(scope);
    }

    /** A directive makes the counter private, so there is none where the counter is read afterwards. */
    private String plainDirective(Scope scope) {
        return promises == Promises.NOBODY || dice.chance(70)
                ? ""
                : dice.part("#pragma acc loop " + dice.pick("seq", "auto") + reductions(scope) + "\n", "");
    }

    private static String reductions(Scope scope) {
        return scope.accumulators.stream().map(Accumulator::clause).collect(Collectors.joining());
    }

    private String body(Scope scope, List<Integer> dimensions) {
        if (dimensions.isEmpty()) {
            StringBuilder text = new StringBuilder(statements.sequence(scope, dice.between(1, 3), nesting));
            scope.accumulators.forEach(
                    accumulator -> text.append(dice.part(statements.accumulation(scope, accumulator), "")));
            return text + dice.part(statements.assignment(scope, expressions.output(scope)), "");
        }
        if (dice.chance(45)) {
            return dice.part(loop(scope, dimensions), "");
        }
        String before = statements.sequence(scope, dice.between(0, 2), nesting);
        Scope inside = scope.inner();
        Accumulator local = Accumulator.random(dice, false);
        inside.accumulators.add(local);
        String loops = dice.part(loop(inside, dimensions), "")
                + (dice.chance(20) ? dice.part(loop(inside, dimensions), "") : "");
        if (dice.chance(15)) {
            loops = dice.part("if (" + expressions.condition(scope) + ") {\n" + loops + "}\n", loops);
        }
        scope.readable.add(local.result());
        Value target = expressions.output(scope);
        String after = dice.part(
                target.text() + " = " + local.result().fitting(target.type()).text() + ";\n", "");
        return before
                + local.declaration(dice)
                + loops
                + after
                + statements.sequence(scope, dice.between(0, 1), nesting);
    }
}
