package org.accrun.tests.fuzz.programs;

import static org.accrun.tests.fuzz.programs.Clause.COPY;
import static org.accrun.tests.fuzz.programs.Clause.COPYIN;
import static org.accrun.tests.fuzz.programs.Clause.COPYOUT;
import static org.accrun.tests.fuzz.programs.Clause.CREATE;
import static org.accrun.tests.fuzz.programs.Clause.DELETE;
import static org.accrun.tests.fuzz.programs.Clause.PRESENT;

import java.util.ArrayList;
import java.util.List;
import org.accrun.tests.fuzz.programs.Variable.Storage;

/** Directives and routines that move arrays. */
final class DataDirectives {
    /** How a clause names a span, after the lines that it needs for that. */
    private record Argument(String preparation, String text) {}

    private DataDirectives() {}

    static Step construct(Choices choices) {
        List<Clause.Item> items = new ArrayList<>();
        StringBuilder preparation = new StringBuilder();
        StringBuilder directive = new StringBuilder("#pragma acc data");
        for (int left = choices.dice.between(1, 3); left > 0; left--) {
            Clause clause = choices.dice.pick(List.of(COPY, COPY, COPY, COPYIN, COPYIN, COPYOUT, CREATE, PRESENT));
            Span span = clause == PRESENT ? choices.present() : choices.span();
            Argument argument = argument(choices, span);
            items.add(clause.of(span));
            preparation.append(argument.preparation());
            directive.append(" %s(%s)".formatted(clause.word(), argument.text()));
        }
        return Step.around("%s%s\n{".formatted(preparation, directive), "}", (m, body) -> m.construct(items, body));
    }

    static Step enterOrExit(Choices choices) {
        return enterOrExit(choices, 0);
    }

    static Step enterOrExit(Choices choices, int queue) {
        Clause in = choices.dice.chance(75) ? COPYIN : CREATE;
        Clause out = choices.dice.chance(70) ? COPYOUT : DELETE;
        boolean finalize = choices.dice.chance(25);
        return switch (choices.dice.between(0, 3)) {
            case 0 -> enter(choices, in, choices.span(), queue);
            case 1, 2 -> exit(choices, out, choices.present(), finalize, queue);
            default -> {
                Span span = choices.span();
                yield pair(enter(choices, in, span, queue), exit(choices, out, span, finalize, queue));
            }
        };
    }

    static Step update(Choices choices) {
        return update(choices, 0);
    }

    static Step update(Choices choices, int queue) {
        Span span = choices.dice.chance(50) ? choices.present() : choices.part(choices.present());
        boolean self = choices.dice.chance(55);
        String side = self ? "self" : "device";
        return Step.of(
                text(choices, "update " + side, "update_" + side, span, queue),
                m -> m.range(span).update(self, queue));
    }

    /** Maps two parts of an array, or reaches two that are mapped through one pointer. */
    static Step twoSections(Choices choices) {
        Span all = choices.machine.rest(choices.variable(Storage::reachesData));
        int length = all.length() / 4;
        Span first = all.part(0, length);
        Span second = all.part(length * choices.dice.between(1, 3), length);
        Amount k = choices.value();
        String call = "region_two_by_%s(%s, %d, %s, %s);"
                .formatted(choices.dice.pick("condition", "list"), first, length, second.offset(), k);
        Step region = Step.of(call, m -> {
            View low = m.regionWrites(first);
            View high = m.regionWrites(second);
            low.setAll(i -> low.get(i) + k.in(m) + i);
            high.setAll(i -> high.get(i) + k.in(m) + length + i);
        });
        if (!choices.machine.allocation(all.pointer()).sections.isEmpty()) {
            return region;
        }
        Step before =
                Step.sequence(List.of(enter(choices, COPYIN, second, 0), enter(choices, COPYIN, first, 0), region));
        return pair(
                before,
                Step.sequence(List.of(
                        region, exit(choices, COPYOUT, first, false, 0), exit(choices, COPYOUT, second, false, 0))));
    }

    private static Step pair(Step before, Step after) {
        return Step.around(before.head(), after.head(), (m, body) -> {
            before.run(m);
            body.run();
            after.run(m);
        });
    }

    private static Step enter(Choices choices, Clause clause, Span span, int queue) {
        return Step.of(
                text(choices, "enter data " + clause.word(), clause.word(), span, queue),
                m -> m.range(span).enter(clause, false, queue));
    }

    private static Step exit(Choices choices, Clause clause, Span span, boolean finalize, int queue) {
        String directive = "exit data " + (finalize ? "finalize " : "") + clause.word();
        return Step.of(
                text(choices, directive, clause.word() + (finalize ? "_finalize" : ""), span, queue),
                m -> m.range(span).exitDynamic(clause, finalize, queue));
    }

    private static String text(Choices choices, String directive, String routine, Span span, int queue) {
        if (choices.dice.chance(30)) {
            return "acc_%s%s(%s, %d * sizeof(u)%s);"
                    .formatted(
                            routine, queue == 0 ? "" : "_async", span, span.length(), queue == 0 ? "" : ", " + queue);
        }
        Argument argument = argument(choices, span);
        return "%s#pragma acc %s(%s)%s"
                .formatted(
                        argument.preparation(), directive, argument.text(), queue == 0 ? "" : " async(" + queue + ")");
    }

    /** A pointer inside a structure goes through a local one, so that the clause attaches nothing. */
    private static Argument argument(Choices choices, Span span) {
        String name = span.pointer();
        Storage storage = choices.machine.variable(name).storage();
        if (storage == Storage.ARRAY && span.equals(choices.machine.rest(name)) && choices.dice.chance(50)) {
            return new Argument("", name);
        }
        boolean plain = name.matches("\\w+");
        String pointer = plain ? name : choices.dice.name("s");
        return new Argument(
                plain ? "" : "u *%s = %s;\n".formatted(pointer, name),
                "%s[%s:%d]".formatted(pointer, span.offset(), span.length()));
    }
}
