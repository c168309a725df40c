package org.accrun.compiler.launch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.accrun.compiler.analysis.Affine;

/**
 * The points that whole steps lead to from an origin. The inputs of a nest seldom move independently: {@code k + 1}
 * and {@code k * n} lie on one line, and an analysis along that line knows how they relate.
 */
final class Lattice {
    private final long[] origin;

    /** In echelon form: each step's first component that is not 0 is positive, and lies after that of the one before. */
    private final long[][] steps;

    private Lattice(long[] origin, long[][] steps) {
        this.origin = origin;
        this.steps = steps;
    }

    static Lattice point(long[] values) {
        return new Lattice(values.clone(), new long[0][]);
    }

    int rank() {
        return steps.length;
    }

    /** How far a step moves one of the values. */
    long step(int step, int value) {
        return steps[step][value];
    }

    long origin(int value) {
        return origin[value];
    }

    boolean isFixed(int value) {
        return Arrays.stream(steps).allMatch(step -> step[value] == 0);
    }

    /** Whether it has the point, and if so by how many of each step that is reached. */
    boolean locate(long[] values, long[] coordinates) {
        int found = 0;
        for (int i = 0; i < values.length; i++) {
            long rest = values[i] - origin[i];
            for (int j = 0; j < found; j++) {
                rest -= coordinates[j] * steps[j][i];
            }
            if (found < steps.length && steps[found][i] != 0) {
                coordinates[found] = rest / steps[found][i];
                rest -= coordinates[found] * steps[found][i];
                found++;
            }
            if (rest != 0) {
                return false;
            }
        }
        return true;
    }

    /** The coarsest lattice that has this one's points and another, which is its origin. It may overflow. */
    Lattice with(long[] values) {
        List<long[]> rows = new ArrayList<>(Arrays.asList(steps));
        rows.add(IntStream.range(0, values.length)
                .mapToLong(i -> Math.subtractExact(values[i], origin[i]))
                .toArray());
        return new Lattice(values.clone(), echelon(rows));
    }

    /** The points at which a function of the coordinates has the value that it has at the origin. */
    Lattice where(Affine constant) {
        List<long[]> rows = new ArrayList<>();
        for (int j = 0; j < steps.length; j++) {
            rows.add(LongStream.concat(LongStream.of(constant.slope(j)), Arrays.stream(steps[j]))
                    .toArray());
        }
        return new Lattice(
                origin,
                Arrays.stream(echelon(rows))
                        .filter(row -> row[0] == 0)
                        .map(row -> Arrays.copyOfRange(row, 1, row.length))
                        .toArray(long[][]::new));
    }

    /** One of the values, as a function of the coordinates. */
    Affine value(int value) {
        return new Affine(
                origin[value],
                Arrays.stream(steps).mapToLong(step -> step[value]).toArray());
    }

    /** Euclid's algorithm, column by column. */
    private static long[][] echelon(List<long[]> generators) {
        List<long[]> done = new ArrayList<>();
        List<long[]> left = new ArrayList<>(generators);
        for (int column = 0; !left.isEmpty() && column < left.getFirst().length; column++) {
            long[] pivot = left.removeLast();
            for (int i = 0; i < left.size(); i++) {
                long[] other = left.get(i);
                while (other[column] != 0) {
                    long[] rest = minus(pivot, pivot[column] / other[column], other);
                    pivot = other;
                    other = rest;
                }
                left.set(i, other);
            }
            if (pivot[column] == 0) {
                left.add(pivot);
                continue;
            }
            pivot = pivot[column] < 0 ? minus(new long[pivot.length], 1, pivot) : pivot;
            for (int i = 0; i < done.size(); i++) {
                done.set(i, minus(done.get(i), done.get(i)[column] / pivot[column], pivot));
            }
            done.add(pivot);
        }
        return done.toArray(long[][]::new);
    }

    private static long[] minus(long[] row, long times, long[] other) {
        long[] difference = new long[row.length];
        Arrays.setAll(difference, i -> Math.subtractExact(row[i], Math.multiplyExact(times, other[i])));
        return difference;
    }
}
