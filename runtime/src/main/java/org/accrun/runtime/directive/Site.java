package org.accrun.runtime.directive;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.accrun.compiler.diagnostic.Position;
import org.jspecify.annotations.Nullable;

/** A directive as it stands in the source, or a routine of the API that acts like one. */
public final class Site {
    /** The directives, each named as in the ABI. */
    public enum Kind {
        PARALLEL,
        KERNELS,
        SERIAL,
        OMP_PARALLEL,
        DATA,
        DECLARE,
        HOST_DATA,
        ENTER_DATA,
        EXIT_DATA,
        UPDATE,
        WAIT,
        INIT,
        SHUTDOWN,
        SET
    }

    /** The tokens of a translation unit that a construct spans. */
    private record Scope(String unit, long first, long last) {}

    private static final AtomicLong COUNT = new AtomicLong();

    private final long number = COUNT.incrementAndGet();
    private final boolean actsOnPresentData;
    private final Kind kind;
    private final Position position;
    private final List<Row> rows;
    private final List<Row> variables = new ArrayList<>();
    private final Set<Row.Modifier> modifiers = EnumSet.noneOf(Row.Modifier.class);
    private final Map<Clause, Row> lastOfClause = new EnumMap<>(Clause.class);
    private final int valueCount;
    private final Scope scope;
    private final Map<List<String>, Site> views = new ConcurrentHashMap<>();

    private final Map<BitSet, Site> readings = new ConcurrentHashMap<>();

    Site(Kind kind, Position position, List<Row> rows) {
        this.kind = kind;
        this.position = position;
        this.rows = rows;
        for (Row row : rows) {
            lastOfClause.put(row.clause(), row);
            if (row.clause().namesVariable()) {
                variables.add(row);
                modifiers.addAll(row.modifiers());
            }
        }
        // Format 1 tells only where a construct begins.
        String[] words = row(Clause.SCOPE) instanceof Row row ? row.text().split(" ", 0) : null;
        scope = words == null
                ? new Scope(position.file(), position.line(), Long.MAX_VALUE)
                : new Scope(words[0], Long.parseLong(words[1]), Long.parseLong(words[2]));
        actsOnPresentData = has(Clause.ATTACH)
                || modifiers.stream()
                        .anyMatch(modifier -> modifier != Row.Modifier.READONLY
                                && modifier != Row.Modifier.LENGTH
                                && modifier != Row.Modifier.DESCRIBED);
        valueCount =
                rows.isEmpty() ? 0 : rows.getLast().first() + rows.getLast().count();
    }

    /** One that no other site has. */
    public long number() {
        return number;
    }

    /** Whether a data clause may do something even if all that it names is present. */
    public boolean actsOnPresentData() {
        return actsOnPresentData;
    }

    public Kind kind() {
        return kind;
    }

    public Position position() {
        return position;
    }

    public List<Row> rows() {
        return rows;
    }

    /** The rows that name a variable. */
    public List<Row> variables() {
        return variables;
    }

    public @Nullable Row row(Clause clause) {
        return lastOfClause.get(clause);
    }

    public boolean has(Clause clause) {
        return row(clause) != null;
    }

    /** Whether the other construct stands inside this one in the source. */
    public boolean encloses(Site other) {
        return scope.first() <= other.scope.first()
                && other.scope.last() <= scope.last()
                && scope.unit().equals(other.scope.unit());
    }

    public boolean hasModifier(Row.Modifier modifier) {
        return modifiers.contains(modifier);
    }

    public boolean isCompute() {
        return kind.compareTo(Kind.OMP_PARALLEL) <= 0;
    }

    int valueCount() {
        return valueCount;
    }

    /** This site with the clauses that {@code device_type} gives a device of these names in place of the general ones. */
    Site forDevice(List<String> names) {
        return has(Clause.DEVICE_TYPE) ? views.computeIfAbsent(names, this::view) : this;
    }

    /** This site with one of each two rows that are readings of one variable. The second is taken if it passes the test. */
    Site reading(Predicate<Row> second) {
        BitSet dropped = new BitSet();
        for (int i = 0; i < rows.size(); i++) {
            if (rows.get(i).has(Row.Modifier.LENGTH)) {
                dropped.set(second.test(rows.get(i)) ? i - 1 : i);
            }
        }
        return readings.computeIfAbsent(
                dropped,
                _ -> new Site(
                        kind,
                        position,
                        IntStream.range(0, rows.size())
                                .filter(i -> !dropped.get(i))
                                .mapToObj(rows::get)
                                .toList()));
    }

    private Site view(List<String> names) {
        List<Row> general = new ArrayList<>();
        List<Row> named = null;
        List<Row> others = new ArrayList<>();
        List<Row> group = general;
        for (Row row : rows) {
            if (row.clause() != Clause.DEVICE_TYPE) {
                (row.clause().namesVariable() || row.clause() == Clause.SCOPE ? general : group).add(row);
            } else if (named == null
                    && !Collections.disjoint(
                            names, List.of(row.text().toLowerCase(Locale.ROOT).split(",")))) {
                named = new ArrayList<>();
                group = named;
            } else {
                group = row.text().equals("*") ? others : new ArrayList<>();
            }
        }
        List<Row> specific = named == null ? others : named;
        general.removeIf(row -> specific.stream().anyMatch(other -> other.clause() == row.clause()));
        general.addAll(specific);
        return new Site(kind, position, general);
    }
}
