package org.accrun.tests.fuzz.programs;

import static org.accrun.tests.fuzz.programs.Clause.COPY;
import static org.accrun.tests.fuzz.programs.Clause.COPYIN;
import static org.accrun.tests.fuzz.programs.Clause.NONE;
import static org.accrun.tests.fuzz.programs.Structure.ROWS;

import java.util.List;
import org.accrun.tests.fuzz.programs.Variable.Storage;

/** Steps on row tables, nested structs, vectors of vectors and linked lists. */
final class Structures {
    private Structures() {}

    static Step table(Choices choices) {
        Structure table = Structure.choose(choices, Storage.TABLE);
        return switch (choices.dice.between(0, 7)) {
            case 0, 1, 2 -> stepRows("region_rows", table, NONE, choices.value());
            case 3, 4 -> stepRows("region_rows_copy", table, COPY, choices.value());
            case 5 -> DeepCopies.around(choices, table);
            case 6 -> Aliases.swap(row(choices, table), row(choices, table));
            default -> Aliases.assign(row(choices, table), choices.span(table.columns()));
        };
    }

    /** A region changes the table. The host must find its own addresses there afterwards. */
    static Step storeRow(Choices choices) {
        Structure table = Structure.choose(choices, Storage.TABLE);
        int a = choices.dice.between(0, ROWS - 1);
        int b = choices.dice.between(0, ROWS - 1);
        Span row = table.rows().get(a);
        Amount k = choices.value();
        boolean swaps = choices.dice.chance(60);
        Span other = swaps ? table.rows().get(b) : choices.span(table.columns());
        String call = swaps ? "region_swap_rows(%s, %d, %s, %s);" : "region_replace_row(%s, %d, %s, %s);";
        return Step.of(call.formatted(table.name(), a, swaps ? b : other, k), m -> {
            table.rows().forEach(m::regionWrites);
            (swaps ? Aliases.swap(row.pointer(), other.pointer()) : Aliases.assign(row.pointer(), other)).run(m);
            m.regionWrites(row).add(0, k.in(m));
        });
    }

    static Step vectors(Choices choices) {
        Structure vectors = Structure.choose(choices, Storage.VECTORS);
        if (choices.dice.chance(70)) {
            return stepRows("region_vectors", vectors, NONE, choices.value());
        }
        String a = row(choices, vectors);
        String b = row(choices, vectors);
        return Step.of("%s.swap(%s);".formatted(a, b).replace(".data()", ""), m -> m.swap(a, b));
    }

    private static Step stepRows(String region, Structure structure, Clause clause, Amount k) {
        List<Span> rows = structure.rows();
        return Step.of("%s(%s, %d, %s);".formatted(region, structure.name(), structure.columns(), k), m -> {
            m.requireApart(rows);
            m.construct(rows.stream().map(clause::of).toList(), () -> {
                for (int row = 0; row < ROWS; row++) {
                    ArrayRegions.step(m.regionWrites(rows.get(row)), k.in(m) + row);
                }
            });
        });
    }

    static Step job(Choices choices) {
        Structure job = Structure.choose(choices, Storage.JOB);
        Amount k = choices.value();
        return switch (choices.dice.between(0, 7)) {
            case 0, 1, 2 -> runJob(job, false);
            case 3, 4 -> runJob(job, true);
            case 5 -> DeepCopies.around(choices, job);
            case 6 ->
                Step.of(
                        "%s->bias = %s;".formatted(job.name(), k),
                        m -> m.hostWrites(job.numbers()).set(0, k.in(m)));
            default ->
                choices.dice.chance(50)
                        ? Aliases.swap(
                                job.rows().getFirst().pointer(),
                                job.rows().getLast().pointer())
                        : Aliases.assign(row(choices, job), choices.span(job.columns()));
        };
    }

    private static Step runJob(Structure job, boolean clauses) {
        Span near = job.rows().getFirst();
        Span far = job.rows().getLast();
        List<Clause.Item> items =
                clauses ? List.of(COPYIN.of(job.numbers()), COPYIN.of(far), COPY.of(near)) : List.of();
        return Step.of(
                "region_job%s(%s);".formatted(clauses ? "_copy" : "", job.name()),
                m -> m.construct(items, () -> {
                    m.requireApart(job.rows());
                    ArrayRegions.mix(
                            m.regionWrites(near),
                            m.regionReads(far),
                            m.regionReads(job.numbers()).get(0));
                }));
    }

    static Step list(Choices choices) {
        Structure list = Structure.choose(choices, Storage.LIST);
        Span numbers = list.numbers();
        int node = choices.dice.between(0, ROWS - 1);
        String value = "%s.node[%d]->value".formatted(list.name(), node);
        Amount k = choices.value();
        return switch (choices.dice.between(0, 7)) {
            case 0 ->
                Step.of(
                        "see(%s);".formatted(value),
                        m -> m.see(m.hostReads(numbers).get(node)));
            case 1 ->
                Step.of(
                        "%s = %s;".formatted(value, k),
                        m -> m.hostWrites(numbers).set(node, k.in(m)));
            case 2 ->
                Step.of(
                        "%s.link(%s);".formatted(list.name(), k),
                        m -> m.hostWrites(numbers).set(ROWS, k.in(m)));
            case 3 -> Aliases.assign(row(choices, list), choices.span(list.columns()));
            default ->
                Step.of(
                        "region_list(%s.head, %d, %s);".formatted(list.name(), list.columns(), k),
                        m -> walk(m, list, k.in(m)));
        };
    }

    private static void walk(Machine machine, Structure list, int k) {
        View values = machine.regionWrites(list.numbers());
        int carried = k;
        for (int i = 0; i < ROWS; i++) {
            int node = (values.get(ROWS) + i) % ROWS;
            View data = machine.regionWrites(list.rows().get(node));
            values.add(node, carried + data.get(0));
            carried = values.get(node);
            data.add(list.columns() - 1, carried);
        }
    }

    private static String row(Choices choices, Structure structure) {
        return choices.dice.pick(structure.rows()).pointer();
    }
}
