package org.accrun.tools.explain;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.source.Listing;
import org.accrun.tools.source.Remark;

/** What {@code explain} says of a large program: how many loops have each verdict, and the places that need attention, worst first. */
final class Summary {
    private static final int MOST_PLACES = 25;

    /** In the order of their weight. */
    private enum Trouble {
        ONE_THREAD("On one thread"),
        IN_ORDER("In order, inside or around parallel loops"),
        SLOW("Slow on a GPU"),
        STOPS("Stops the program if it is reached");

        private final String heading;

        Trouble(String heading) {
            this.heading = heading;
        }
    }

    private Summary() {}

    static String of(int regions, List<Remark> remarks, Set<Position> onOneThread) {
        Map<Position, List<Remark>> places = remarks.stream()
                .distinct()
                .collect(Collectors.groupingBy(Remark::position, LinkedHashMap::new, Collectors.toList()));
        long gone = count(remarks, Remark.Kind.GONE);
        StringBuilder text = new StringBuilder(regions + " regions. Loops: " + count(remarks, Remark.Kind.PARALLEL)
                + " parallel, " + count(remarks, Remark.Kind.IN_ORDER) + " in order, "
                + count(remarks, Remark.Kind.HOST) + " on the host"
                + (gone == 0 ? "" : ", " + gone + " that no kernel needs") + ".\n");
        Map<Trouble, List<Position>> troubled = new EnumMap<>(Trouble.class);
        places.forEach((position, own) -> trouble(own, onOneThread.contains(position))
                .ifPresent(trouble -> troubled.computeIfAbsent(trouble, _ -> new ArrayList<>())
                        .add(position)));
        troubled.forEach((trouble, positions) -> {
            text.append('\n')
                    .append(trouble.heading)
                    .append(" (")
                    .append(positions.size())
                    .append(")\n");
            positions.stream()
                    .limit(MOST_PLACES)
                    .forEach(position -> text.append(place(position, places.getOrDefault(position, List.of()))));
            if (positions.size() > MOST_PLACES) {
                text.append("  and ").append(positions.size() - MOST_PLACES).append(" more\n");
            }
        });
        return text.append(troubled.isEmpty() ? "None needs attention.\n" : "")
                .append(
                        "\n--only FILE, FILE:LINE or FUNCTION shows the source with every verdict, and --all shows all of it.\n")
                .toString();
    }

    private static Optional<Trouble> trouble(List<Remark> own, boolean alone) {
        Set<Remark.Kind> kinds = own.stream().map(Remark::kind).collect(Collectors.toSet());
        if (kinds.contains(Remark.Kind.IN_ORDER) && (alone || kinds.contains(Remark.Kind.TRY))) {
            return Optional.of(alone ? Trouble.ONE_THREAD : Trouble.IN_ORDER);
        } else if (kinds.contains(Remark.Kind.SLOW) && kinds.contains(Remark.Kind.TRY)) {
            return Optional.of(Trouble.SLOW);
        }
        return kinds.contains(Remark.Kind.STOPS) ? Optional.of(Trouble.STOPS) : Optional.empty();
    }

    private static String place(Position position, List<Remark> own) {
        Set<Remark.Kind> told = Set.of(
                Remark.Kind.IN_ORDER, Remark.Kind.AT_LAUNCH, Remark.Kind.SLOW, Remark.Kind.STOPS, Remark.Kind.TRY);
        return Listing.wrapped(
                "  ",
                "      ",
                position.file() + ":" + position.line() + ": "
                        + own.stream()
                                .filter(remark -> told.contains(remark.kind()))
                                .map(remark -> (remark.kind() == Remark.Kind.AT_LAUNCH ? "a launch decides " : "")
                                        + remark.text())
                                .collect(Collectors.joining("; ")));
    }

    private static long count(List<Remark> remarks, Remark.Kind kind) {
        return remarks.stream()
                .filter(remark -> remark.kind() == kind)
                .map(Remark::position)
                .distinct()
                .count();
    }
}
