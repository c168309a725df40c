package org.accrun.tests.fuzz.programs;

import java.util.List;
import java.util.Set;
import org.accrun.tests.fuzz.programs.Variable.Storage;

/** Declares arrays, and moves those on the heap. */
final class Allocations {
    private static final String MALLOC = "(u *)malloc(%d * sizeof(u))";

    private Allocations() {}

    static Step global(Choices choices, int size) {
        return filled(choices, "", "g" + size, Storage.ARRAY, size);
    }

    static Step globalScalar(Choices choices) {
        return filled(choices, "", Aliases.SCALAR.pointer(), Storage.SCALAR, 1);
    }

    static Step localScalar(Choices choices) {
        String name = choices.dice.name("x");
        return filled(choices, "u " + name + "; ", "(&" + name + ")", Storage.SCALAR, 1);
    }

    static Step array(Choices choices, int size) {
        String name = choices.dice.name("a");
        return switch (choices.dice.between(0, 5)) {
            case 0 -> filled(choices, "u %s[%d]; ".formatted(name, size), name, Storage.ARRAY, size);
            case 1 -> filled(choices, "u *%s = new u[%d]; ".formatted(name, size + 1), name, Storage.NEW, size);
            case 2 ->
                filled(
                        choices,
                        "std::vector<u> %s(%d); ".formatted(name, size),
                        name + ".data()",
                        Storage.VECTOR,
                        size);
            default -> block(choices, name, size);
        };
    }

    static Step block(Choices choices, String name, int size) {
        return filled(choices, "u *%s = %s; ".formatted(name, MALLOC.formatted(size + 1)), name, Storage.MALLOC, size);
    }

    private static Step filled(Choices choices, String declaration, String name, Storage storage, int size) {
        Amount k = choices.value();
        return Step.of(declaration + "fill(%s, %d, %s);".formatted(name, size, k), machine -> {
            machine.allocate(name, storage, size);
            machine.hostWrites(machine.rest(name)).fill(k.in(machine));
        });
    }

    /** Gives an array new memory, likely at the old address, and points its aliases there. */
    static Step renew(Choices choices) {
        String name = choices.variable(Set.of(Storage.MALLOC, Storage.NEW, Storage.VECTOR)::contains);
        Variable owner = choices.machine.variable(name);
        Span all = choices.machine.rest(name);
        boolean keeps =
                owner.storage() == Storage.VECTOR || (owner.storage() == Storage.MALLOC && choices.dice.chance(50));
        int words = all.length() + 1;
        StringBuilder text = new StringBuilder(
                switch (owner.storage()) {
                    case VECTOR -> "std::vector<u>(%s).swap(%1$s);".formatted(name.replace(".data()", ""));
                    case NEW -> "delete[] %s; %1$s = new u[%d];".formatted(name, words);
                    default ->
                        keeps
                                ? "%s = (u *)realloc(%1$s, %d * sizeof(u));"
                                        .formatted(name, words * choices.dice.between(1, 3))
                                : "free(%s); %1$s = %s;".formatted(name, MALLOC.formatted(words));
                });
        Amount k = choices.value();
        Step first = keeps
                ? Step.of("", _ -> {})
                : choices.dice.chance(50) ? ArrayRegions.set(all, k) : HostAccesses.fill("fill", all, k);
        text.append(' ').append(first.head());
        List<Variable> aliases = choices.machine.variables(Set.of(Storage.POINTER, Storage.SLOT)::contains).stream()
                .filter(alias -> alias.allocation() == owner.allocation())
                .toList();
        aliases.forEach(alias -> text.append("\n%s = %s;".formatted(alias.name(), Span.of(name, alias.offset(), 1))));
        return Step.of(text.toString().strip(), machine -> {
            Allocation old = machine.allocation(name);
            old.use(0, true);
            Refused.unless(old.sections.isEmpty() && !old.ticking, "in use");
            old.freed = true;
            machine.allocate(name, owner.storage(), old.size);
            if (keeps) {
                machine.allocation(name).host.take(old.host, 0, old.size);
            }
            first.run(machine);
            aliases.forEach(alias -> machine.assign(alias.name(), Span.of(name, alias.offset(), 1)));
        });
    }
}
