package org.accrun.tests.fuzz.programs;

import static org.accrun.tests.fuzz.programs.Clause.COPY;
import static org.accrun.tests.fuzz.programs.Clause.COPYIN;
import static org.accrun.tests.fuzz.programs.Clause.COPYOUT;
import static org.accrun.tests.fuzz.programs.Clause.DELETE;

import java.util.List;
import java.util.stream.Stream;
import org.accrun.tests.fuzz.programs.Variable.Storage;

/** Keeps a table or a job on the device for a while, with its pointers attached. */
final class DeepCopies {
    private DeepCopies() {}

    static Step around(Choices choices, Structure structure) {
        boolean table = structure.storage() == Storage.TABLE;
        String rows = (table ? "%s[0:ROWS][0:%d]" : "%s->near.data[0:%d], %1$s->far->data[0:%2$d]")
                .formatted(structure.name(), structure.columns());
        String parents = "%s[0:1], %1$s->far[0:1]".formatted(structure.name());
        if (choices.dice.chance(50)) {
            Clause clause = choices.dice.pick(List.of(COPY, COPY, COPYIN, COPYOUT));
            List<Clause.Item> items = Stream.concat(
                            Stream.of(COPYIN.of(structure.numbers())),
                            structure.rows().stream().map(clause::of))
                    .toList();
            return Step.around(
                    "#pragma acc data %s%s(%s)\n{"
                            .formatted(table ? "" : "copyin(" + parents + ") ", clause.word(), rows),
                    "}",
                    (m, body) -> m.construct(items, () -> attached(m, structure, body)));
        }
        Clause out = choices.dice.chance(75) ? COPYOUT : DELETE;
        String enter = "#pragma acc enter data copyin(%s)";
        String exit = "#pragma acc exit data %s(%s)".formatted(out.word(), rows);
        return Step.around(
                (table ? "" : enter.formatted(parents) + "\n") + enter.formatted(rows),
                table
                        ? exit
                        : exit + "\n#pragma acc exit data delete(%s->far[0:1], %1$s[0:1])".formatted(structure.name()),
                (m, body) -> {
                    m.requireApart(structure.rows());
                    m.range(structure.numbers()).enter(COPYIN, false, 0);
                    structure.rows().forEach(row -> m.range(row).enter(COPYIN, false, 0));
                    attached(m, structure, body);
                    structure.rows().forEach(row -> m.range(row).exitDynamic(out, false, 0));
                    m.range(structure.numbers()).exitDynamic(DELETE, false, 0);
                });
    }

    private static void attached(Machine machine, Structure structure, Runnable body) {
        structure.rows().forEach(row -> machine.range(row).attach());
        body.run();
        structure.rows().forEach(row -> machine.range(row).detach());
    }
}
