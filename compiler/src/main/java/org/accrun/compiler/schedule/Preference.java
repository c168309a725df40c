package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.Target;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Parallelism;

/**
 * The schedule that the user wants for a nest. What is 0 or empty is left to the compiler.
 *
 * @param vector the threads of a group
 * @param tile the iterations that a group takes of each loop, the one along neighbouring threads first
 * @param collapse how many of the outermost parallel loops are spread over threads
 * @param order the indices of those loops, the one along neighbouring threads last
 * @param rival one of the compiler's own candidates, counted from 1, in place of all else
 */
public record Preference(int vector, List<Integer> tile, int collapse, List<String> order, int rival) {
    public static final Preference NONE = new Preference(0, List.of(), 0, List.of(), 0);

    private static final int USUAL_THREADS = 256;
    private static final int MOST_PER_THREAD = 32;

    /** Reads what {@link #toString} writes. */
    public static Preference parse(String text) {
        Preference preference = NONE;
        for (String word : text.isBlank() ? new String[0] : text.strip().split("\\s+", 0)) {
            preference = preference.with(word);
        }
        return preference;
    }

    /** This with a setting such as {@code tile=32x4}. */
    public Preference with(String setting) {
        String value = setting.substring(setting.indexOf('=') + 1);
        return switch (setting.substring(0, Math.max(0, setting.indexOf('=')))) {
            case "vector" -> new Preference(powerOfTwo(value), tile, collapse, order, 0);
            case "tile" ->
                new Preference(
                        vector,
                        Stream.of(value.split("[x,]", -1))
                                .map(Preference::powerOfTwo)
                                .toList(),
                        collapse,
                        order,
                        0);
            case "collapse" -> new Preference(vector, tile, number(value), order, 0);
            case "order" -> new Preference(vector, tile, collapse, List.of(value.split(",", -1)), 0);
            case "rival" -> new Preference(0, List.of(), 0, List.of(), number(value));
            default ->
                throw refused("'" + setting
                        + "' is no setting; there are vector=128, tile=32x4, collapse=2, order=j,i and rival=2");
        };
    }

    /** The schedule, or a {@link Failure} that says why the nest cannot run so. {@code candidates} are the compiler's own. */
    public Schedule schedule(Scheduler scheduler, Target target, List<Schedule> candidates) {
        Schedule usual = candidates.getFirst();
        if (equals(NONE) || rival > 0) {
            if (rival > candidates.size()) {
                throw refused("the compiler has only " + candidates.size() + " schedules for this loop");
            }
            return candidates.get(Math.max(1, rival) - 1);
        }
        if (usual.band().isEmpty() || (usual instanceof Schedule.Cores cores && cores.numbered())) {
            throw refused("this loop can run in one way only");
        }
        List<Stmt.For> loops = loops(scheduler.parallelism(), usual);
        if (tile.size() > loops.size()) {
            throw refused("tile has more sizes than the " + loops.size() + " loops that are spread over threads");
        }
        return usual instanceof Schedule.Cores cores
                ? forCores(loops.reversed(), cores)
                : forGroups(loops, scheduler, target, candidates);
    }

    /** The loops to spread, the one along neighbouring threads first. */
    private List<Stmt.For> loops(Parallelism parallelism, Schedule usual) {
        List<Stmt.For> band = Band.find(parallelism);
        if (collapse > band.size()) {
            throw refused("only " + band.size() + " of the outermost loops can be spread over threads");
        }
        List<Stmt.For> spread = band.subList(0, collapse > 0 ? collapse : band.size());
        if (order.isEmpty()) {
            List<Var> indices = usual instanceof Schedule.Cores ? usual.band().reversed() : usual.band();
            return spread.stream()
                    .sorted(Comparator.comparingInt(loop -> indices.indexOf(loop.index())))
                    .toList();
        }
        List<String> names = names(spread);
        if (order.size() != names.size() || !order.containsAll(names)) {
            throw refused("order must name each of " + String.join(", ", names) + " once");
        }
        return order.reversed().stream()
                .map(name -> spread.get(names.indexOf(name)))
                .toList();
    }

    /** What {@code order} calls each loop: its index, or its depth from 1 where those have no names of their own. */
    public static List<String> names(List<Stmt.For> loops) {
        List<String> names = loops.stream().map(loop -> loop.index().name()).toList();
        return names.stream().filter(name -> name.matches("\\w+")).distinct().count() == loops.size()
                ? names
                : IntStream.rangeClosed(1, loops.size())
                        .mapToObj(String::valueOf)
                        .toList();
    }

    private Schedule forCores(List<Stmt.For> loops, Schedule.Cores usual) {
        int size = Schedule.Cores.TILE;
        if (vector > 0 || !(tile.isEmpty() || tile.equals(List.of(size, size)))) {
            throw refused("on the CPU's cores there is no vector length to choose, and the only tile is " + size + "x"
                    + size);
        }
        Var split = loops.getFirst().index();
        boolean same =
                split.equals(usual.split()) && loops.size() == usual.band().size();
        return new Schedule.Cores(
                loops.stream().map(Stmt.For::index).toList(),
                split,
                same ? usual.grain() : 1,
                !tile.isEmpty(),
                usual.vectorLoops(),
                usual.bins(),
                usual.cores(),
                false);
    }

    private Schedule forGroups(List<Stmt.For> loops, Scheduler scheduler, Target target, List<Schedule> candidates) {
        if (vector > target.maxGroupSize()) {
            throw refused("a group of this device has at most " + target.maxGroupSize() + " threads");
        }
        int left = vector > 0 ? vector : Math.min(USUAL_THREADS, Integer.highestOneBit(target.maxGroupSize()));
        long own = 1;
        List<Schedule.Axis> axes = new ArrayList<>();
        for (int i = 0; i < loops.size(); i++) {
            double trips = scheduler.parallelism().scope(loops.get(i)).maxTrips();
            int span = !tile.isEmpty()
                    ? (i < tile.size() ? tile.get(i) : 1)
                    : i == loops.size() - 1 ? left : Scheduler.powerOfTwoAtLeast(trips, left);
            int threads = Math.min(span, left);
            axes.add(new Schedule.Axis(
                    loops.get(i).index(), threads, i == 0 ? 1 : span / threads, i == 0 ? span / threads : 1, 1));
            left /= threads;
            own = Math.min(Integer.MAX_VALUE, own * (span / threads));
        }
        if (vector > 0 && left > 1) {
            throw refused("the tile has fewer iterations than the group has threads");
        }
        int most = new BoxChoice(scheduler.parallelism(), target, loops).isJammable() ? MOST_PER_THREAD : 1;
        if (own > most) {
            throw refused("that gives each thread " + own + " iterations, and this loop allows " + most
                    + "; use a smaller tile or a longer vector");
        }
        List<Schedule.Bins> bins = candidates.stream()
                .flatMap(
                        schedule -> schedule instanceof Schedule.Boxes tiles ? Stream.of(tiles.bins()) : Stream.empty())
                .findFirst()
                .orElse(List.of());
        return new Schedule.Boxes(axes, Set.of(), false, bins, scheduler.isWide(), false);
    }

    private static int number(String text) {
        if (!text.matches("[1-9]\\d{0,4}")) {
            throw refused("'" + text + "' is not a number from 1 to 99999");
        }
        return Integer.parseInt(text);
    }

    private static int powerOfTwo(String text) {
        if (Integer.bitCount(number(text)) != 1) {
            throw refused(text + " is not a power of two");
        }
        return number(text);
    }

    private static Failure refused(String message) {
        return Failure.program(Position.UNKNOWN, message);
    }

    @Override
    public String toString() {
        return Stream.of(
                        vector > 0 ? "vector=" + vector : "",
                        tile.isEmpty()
                                ? ""
                                : tile.stream().map(String::valueOf).collect(Collectors.joining("x", "tile=", "")),
                        collapse > 0 ? "collapse=" + collapse : "",
                        order.isEmpty() ? "" : "order=" + String.join(",", order),
                        rival > 0 ? "rival=" + rival : "")
                .filter(word -> !word.isEmpty())
                .collect(Collectors.joining(" "));
    }
}
