package org.accrun.tests.fuzz.programs;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.accrun.tests.fuzz.programs.Variable.Storage;

/**
 * Data that holds pointers to rows. In the model each pointer is a variable, and the structure's own allocation has its numbers.
 *
 * @param columns the length of a row
 */
record Structure(String name, Storage storage, int columns) {
    /** As in the prelude. */
    static final int ROWS = 4;

    /** One of those that the program has. */
    static Structure choose(Choices choices, Storage storage) {
        return new Structure(choices.variable(storage::equals), storage, choices.columns);
    }

    /** Its rows are blocks of their own, or are carved from one array. */
    static List<Step> declare(Choices choices, Storage storage) {
        Structure structure = new Structure(choices.dice.name("m"), storage, choices.columns);
        if (storage == Storage.VECTORS) {
            return List.of(structure.declareVectors());
        }
        List<Step> steps = new ArrayList<>();
        List<Span> targets = new ArrayList<>();
        Optional<Span> carved = choices.dice.chance(50) ? Optional.of(choices.array()) : Optional.empty();
        for (int row = 0; row < structure.rows().size(); row++) {
            if (carved.isPresent()) {
                targets.add(carved.get().part(row * choices.columns, choices.columns));
            } else {
                targets.add(Span.of(choices.dice.name("a"), 0, choices.columns));
                steps.add(Allocations.block(choices, targets.getLast().pointer(), choices.columns));
            }
        }
        steps.add(structure.declareWith(targets));
        return steps;
    }

    /** A job's bias; or the values of a list's nodes, and then which of them is its head. */
    Span numbers() {
        return Span.of(name, 0, ROWS + 1);
    }

    List<Span> rows() {
        List<String> pointers =
                switch (storage) {
                    case JOB -> List.of(name + "->near.data", name + "->far->data");
                    case LIST -> numbered(".node[%d]->data");
                    case VECTORS -> numbered("[%d].data()");
                    default -> numbered("[%d]");
                };
        return pointers.stream().map(pointer -> Span.of(pointer, 0, columns)).toList();
    }

    private List<String> numbered(String member) {
        return IntStream.range(0, ROWS)
                .mapToObj(row -> name + member.formatted(row))
                .toList();
    }

    private Step declareWith(List<Span> targets) {
        String pointers = targets.stream().map(Span::toString).collect(Collectors.joining(", "));
        String text =
                switch (storage) {
                    case JOB -> "Job *%s = new_job(0, %s, %d);".formatted(name, pointers, columns);
                    case LIST -> "List %s(%s);".formatted(name, pointers);
                    default -> "u **%s = new u *[ROWS]{%s};".formatted(name, pointers);
                };
        return Step.of(text, m -> {
            allocate(m);
            for (int row = 0; row < targets.size(); row++) {
                m.declare(rows().get(row).pointer(), Storage.SLOT, name, targets.get(row));
            }
        });
    }

    private Step declareVectors() {
        return Step.of("std::vector<std::vector<u>> %s(ROWS, std::vector<u>(%d, 9));".formatted(name, columns), m -> {
            allocate(m);
            for (Span row : rows()) {
                m.allocate(row.pointer(), Storage.VECTOR, columns);
                m.hostWrites(row).setAll(_ -> 9);
            }
        });
    }

    private void allocate(Machine machine) {
        machine.allocate(name, storage, numbers().length());
        machine.hostWrites(numbers()).setAll(_ -> 0);
    }
}
