package org.accrun.tests.fuzz.programs;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.accrun.tests.fuzz.Dice;
import org.accrun.tests.fuzz.programs.Variable.Storage;

/** Chooses the arguments of steps. They are likely to suit the machine's state, which need not accept them. */
final class Choices {
    private static final int RECENT_SPANS = 5;

    final Dice dice;
    /** The length of most of the program's arrays. */
    final int size;
    /** The length of the rows that its structures point to. */
    final int columns;
    /** The counters of the enclosing loops. */
    final List<String> counters = new ArrayList<>();
    /** The state in which the next step will first run. */
    Machine machine = new Machine(false);

    private final List<Span> recent = new ArrayList<>();

    Choices(Dice dice) {
        this.dice = dice;
        size = dice.chance(15) ? (dice.chance(30) ? 70_000 : 20_000) : (dice.chance(35) ? 12 : 96);
        columns = size / Structure.ROWS;
    }

    <T> T oneOf(List<T> options) {
        Refused.unless(!options.isEmpty(), "there is none");
        return dice.pick(options);
    }

    String variable(Predicate<Storage> wanted) {
        return oneOf(machine.variables(wanted)).name();
    }

    Amount value() {
        return new Amount(dice.between(1, 99), !counters.isEmpty() && dice.chance(40) ? dice.pick(counters) : "");
    }

    int queue() {
        return dice.between(1, Machine.QUEUES);
    }

    /** Steps favour the same few spans, so that they depend on each other. */
    Span span() {
        if (!recent.isEmpty() && dice.chance(55)) {
            return dice.pick(recent);
        }
        Span rest = machine.rest(variable(Storage::reachesData));
        if (!machine.allocation(rest.pointer()).sections.isEmpty() && dice.chance(70)) {
            return remembered(sectionOf(rest.pointer()));
        }
        return remembered(dice.chance(60) ? rest : part(rest));
    }

    Span span(int length) {
        List<Span> known =
                recent.stream().filter(span -> span.length() == length).toList();
        if (known.size() > 1 && dice.chance(60)) {
            return dice.pick(known);
        }
        Span whole = span();
        for (int tries = 0; tries < 8 && whole.length() < length; tries++) {
            whole = machine.rest(variable(Storage::reachesData));
        }
        return length == 1 ? part(whole, 1) : remembered(part(whole, length));
    }

    /** All of one of the arrays that have the usual length. */
    Span array() {
        return oneOf(machine.variables(Storage::ownsData).stream()
                .map(variable -> machine.rest(variable.name()))
                .filter(span -> span.length() == size)
                .toList());
    }

    /** All of a section, through any pointer into its allocation. */
    Span present() {
        return sectionOf(oneOf(machine.variables(Storage::reachesData).stream()
                .map(Variable::name)
                .filter(name -> !machine.allocation(name).sections.isEmpty())
                .toList()));
    }

    Span part(Span whole) {
        return part(whole, Math.max(1, whole.length() / dice.between(2, 4)));
    }

    Span part(Span whole, int length) {
        Refused.unless(length <= whole.length(), "too short");
        int room = whole.length() - length;
        Span part =
                whole.part(dice.chance(70) ? length * dice.between(0, room / length) : dice.between(0, room), length);
        boolean moves =
                room > 0 && !counters.isEmpty() && part.offset().counter().isEmpty() && dice.chance(20);
        return moves
                ? new Span(part.pointer(), new Amount(part.offset().constant(), dice.pick(counters)), length)
                : part;
    }

    private Span sectionOf(String pointer) {
        Section section = dice.pick(machine.allocation(pointer).sections);
        int offset = section.start() - machine.variable(pointer).offset();
        Refused.unless(offset >= 0, "a section's lower bound must not be negative");
        return Span.of(pointer, offset, section.end() - section.start());
    }

    private Span remembered(Span span) {
        if (span.offset().counter().isEmpty()) {
            recent.add(span);
        }
        if (recent.size() > RECENT_SPANS) {
            recent.removeFirst();
        }
        return span;
    }
}
