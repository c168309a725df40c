package org.accrun.runtime.directive;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.report.Messages;
import org.accrun.runtime.report.Report;
import org.accrun.runtime.report.Traffic;
import org.jspecify.annotations.Nullable;

/** Decodes each site once. Any thread may call it. */
public final class Sites {
    private record Known(long address, Site site) {}

    private final Report report;
    private final Messages messages;
    private final Map<Long, Known> byAddress = new ConcurrentHashMap<>();

    /** Spares a launch the boxing of its key. Threads may race for a slot, since its record is immutable. */
    private final @Nullable Known[] recent = new Known[1021];

    public Sites(Report report, Messages messages) {
        this.messages = messages;
        this.report = report;
    }

    public Site at(long address) {
        int slot = Math.floorMod(address, recent.length);
        Known known = recent[slot];
        if (known == null || known.address() != address) {
            known = byAddress.get(address);
            if (known == null) {
                known = new Known(address, parse(HostMemory.string(address)));
                byAddress.put(address, known);
            }
            recent[slot] = known;
        }
        return known.site();
    }

    /** The site of a routine that does what a directive with these clauses would, to one variable without a section. */
    public Site ofRoutine(String routine, Site.Kind kind, Clause... clauses) {
        List<Row> rows = new ArrayList<>();
        Traffic traffic = report.traffic(Position.UNKNOWN, routine);
        for (Clause clause : clauses) {
            rows.add(new Row(clause, Set.of(), Position.UNKNOWN, 0, Row.HEADER_VALUES, routine, traffic));
        }
        return new Site(kind, Position.UNKNOWN, rows);
    }

    Site parse(String text) {
        String[] lines = text.split("\n", 0);
        String[] head = lines[0].split(" ", 4);
        Position position = new Position(head[3], Integer.parseInt(head[1]), Integer.parseInt(head[2]));
        List<Row> rows = new ArrayList<>();
        int first = 0;
        for (int i = 1; i < lines.length; i++) {
            rows.add(row(lines[i], position, first));
            first += rows.getLast().count();
            if (rows.getLast().clause() == Clause.PARAMETER) {
                warnOfParameter(rows.get(rows.size() - 2), rows.getLast().text());
            }
        }
        return new Site(named(Site.Kind.values(), head[0], position), position, rows);
    }

    private void warnOfParameter(Row variable, String section) {
        messages.beyondSpecification(
                variable.position(),
                variable.text(),
                variable.text()
                        + " is a parameter, and so a pointer; accrun takes its declared size, but other compilers need "
                        + section);
    }

    private Row row(String line, Position directive, int first) {
        String[] fields = line.split(" ", 4);
        String[] words = fields[0].split(",", 0);
        Set<Row.Modifier> modifiers = EnumSet.noneOf(Row.Modifier.class);
        for (int i = 1; i < words.length; i++) {
            modifiers.add(named(Row.Modifier.values(), words[i], directive));
        }
        Position position = new Position(directive.file(), directive.line(), Integer.parseInt(fields[1]));
        String text = fields.length > 3 ? fields[3] : "";
        Clause clause = named(Clause.values(), words[0], directive);
        return new Row(
                clause, modifiers, position, first, Integer.parseInt(fields[2]), text, report.traffic(position, text));
    }

    private static <E extends Enum<E>> E named(E[] constants, String word, Position position) {
        for (E constant : constants) {
            if (constant.name().equalsIgnoreCase(word)) {
                return constant;
            }
        }
        throw Failure.program(
                position,
                "this accrun does not know '" + word
                        + "'; compile the program again, or run it with the accrun that compiled it");
    }
}
