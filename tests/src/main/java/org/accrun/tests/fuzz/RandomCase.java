package org.accrun.tests.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** One region with its data: a function that prints a digest of all that the region may change. */
final class RandomCase {
    static final int MAX_EXTENT = 3000;

    private final Dice dice;
    private final int rank;
    private final String construct;
    private final Nest.Promises promises;
    private final Expressions expressions;
    private final Statements statements;
    private final List<Grid> grids = new ArrayList<>();
    private final StringBuilder declarations = new StringBuilder();
    private final StringBuilder digests = new StringBuilder();

    RandomCase(Dice dice) {
        this.dice = dice;
        rank = dice.pick(List.of(1, 1, 2, 2, 2, 3));
        construct = dice.chance(5) ? "serial" : dice.pick("kernels", "kernels", "parallel");
        promises = construct.equals("parallel")
                ? Nest.Promises.OUTERMOST_LOOP
                : construct.equals("kernels") && dice.chance(70) ? Nest.Promises.NOBODY : Nest.Promises.SOME_LOOPS;
        expressions = new Expressions(dice, rank);
        statements = new Statements(dice, expressions);
    }

    /** C text with {@code @} where the case's number belongs. */
    String generate() {
        int most = List.of(MAX_EXTENT, 70, 12).get(rank - 1);
        int extent = dice.between(3, dice.chance(25) ? 8 : most);
        int width = 2 * extent + 2;
        chooseGrids();
        String region = region();
        StringBuilder text = new StringBuilder();
        grids.forEach(grid -> text.append(grid.globalDeclaration(rank, width)));
        text.append(statements.functions()).append("CASE case_@(void) {\n");
        text.append("int w = %s, cells = w%s;\n"
                .formatted(dice.pick("opaque(" + width + ")", "" + width), " * w".repeat(rank - 1)));
        text.append("int *order = permutation(w), tickets[1] = {0};\n");
        text.append(statements.atomicType().text).append(" bins[8] = {1, 3, 7, 15};\n");
        text.append(declare(grid -> grid.layout() != Grid.Layout.ALIAS));
        String data = grids.stream().map(Grid::dataClause).collect(Collectors.joining())
                + " copyin(order[0:w]) copy(bins, tickets)";
        boolean mustMap = grids.stream()
                .anyMatch(grid -> grid.layout() == Grid.Layout.ALIAS || grid.layout() == Grid.Layout.BEHIND_STRUCT);
        boolean around = mustMap || dice.chance(40);
        text.append(around ? "#pragma acc data" + data + "\n" : "");
        text.append("for (int pass = 0; pass < ")
                .append(dice.part(dice.pick("1", "2", "3"), "1"))
                .append("; pass++) {\n");
        text.append("int n = ").append(dice.part("" + extent, "3")).append(dice.pick(";\n", " - pass;\n"));
        text.append(declare(grid -> grid.layout() == Grid.Layout.ALIAS)).append(declarations);
        text.append("#pragma acc ")
                .append(construct)
                .append(around ? "" : dice.chance(70) ? data : dice.part("", data))
                .append(region);
        text.append(digests).append("}\n");
        grids.forEach(grid -> text.append(dice.part(grid.digest(rank), "")));
        return text + "DIGEST(bins[0], 8, sizeof *bins);\ndigest(tickets[0]);\n}\n";
    }

    private String declare(Predicate<Grid> which) {
        return grids.stream()
                .filter(which)
                .map(grid -> grid.declaration(rank, dice))
                .collect(Collectors.joining());
    }

    private void chooseGrids() {
        for (int count = dice.between(2, 4); count > 0; count--) {
            Grid.Layout layout = !dice.wild(55)
                    ? Grid.Layout.LINEAR
                    : dice.pick(List.of(
                            Grid.Layout.VARIABLE_LENGTH,
                            Grid.Layout.GLOBAL,
                            Grid.Layout.FIELD,
                            Grid.Layout.BEHIND_STRUCT));
            grids.add(new Grid(dice.name("a"), dice.type(), layout, ""));
        }
        Grid owner = dice.pick(grids);
        if (promises == Nest.Promises.NOBODY && owner.layout() == Grid.Layout.LINEAR && dice.chance(40)) {
            grids.add(new Grid(dice.name("a"), owner.type(), Grid.Layout.ALIAS, owner.name()));
        }
    }

    /** The clauses that concern scalars, and the body. */
    private String region() {
        Scope scope = new Scope();
        scope.readable.add(new Value("n", CType.INT, MAX_EXTENT));
        StringBuilder clauses = new StringBuilder();
        for (int count = dice.between(1, 3); count > 0; count--) {
            clauses.append(scalar(scope));
        }
        for (int count = dice.pick(List.of(0, 0, 1, 1, 2)); count > 0; count--) {
            Accumulator accumulator = Accumulator.random(dice, true);
            scope.accumulators.add(accumulator);
            declarations.append(accumulator.declaration(dice));
            digests.append(accumulator.digest());
            clauses.append(
                    construct.equals("kernels") || dice.chance(30)
                            ? " copy(" + accumulator.name() + ")"
                            : accumulator.clause());
        }
        if (construct.equals("parallel")) {
            clauses.append(dice.part(dice.pick("", "", "", " num_gangs(3)", " vector_length(32)"), ""));
            return clauses + "\n{\n" + nest(scope) + "}\n";
        }
        boolean steps = dice.chance(15);
        StringBuilder body = new StringBuilder();
        for (int count = dice.pick(List.of(1, 1, 2, 3)); count > 0; count--) {
            body.append(dice.part(nest(scope), ""));
            body.append(
                    dice.chance(20) ? dice.part("{\n" + statements.sequence(withRoles(scope), 1, 1) + "}\n", "") : "");
        }
        return clauses + "\n{\n"
                + (steps ? dice.part("for (int step = 0; step < 3; step++) {\n" + body + "}\n", body.toString()) : body)
                + "}\n";
    }

    /** Declares a scalar of the host, and returns the clause that it needs. */
    private String scalar(Scope scope) {
        Value scalar = Value.held(dice.name("s"), dice.type());
        declarations.append("%s %s = opaque(%d)%s;\n"
                .formatted(scalar.type().text, scalar.text(), dice.between(-15, 15), dice.pick("", " + pass")));
        if (construct.equals("parallel") || dice.chance(60)) {
            scope.readable.add(scalar);
            return "";
        }
        scope.addVariable(scalar);
        digests.append("digest(").append(scalar.text()).append(");\n");
        return construct.equals("serial") ? " copy(" + scalar.text() + ")" : "";
    }

    private Scope withRoles(Scope outer) {
        Scope scope = outer.inner();
        Grid written = dice.pick(grids);
        grids.forEach(grid -> (grid.equals(written) || dice.chance(25) ? scope.outputs : scope.inputs).add(grid));
        scope.straying = dice.pick(List.of(0, 0, 15, 50));
        if (dice.chance(50)) {
            scope.assignable.clear();
        }
        return scope;
    }

    private String nest(Scope scope) {
        Nest nest = new Nest(dice, expressions, statements, promises, rank);
        String text = nest.generate(withRoles(scope));
        declarations.append(nest.declarations());
        digests.append(nest.digests());
        return text;
    }
}
