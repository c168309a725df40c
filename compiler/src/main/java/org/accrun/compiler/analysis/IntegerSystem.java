package org.accrun.compiler.analysis;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Linear inequalities over the integers. It proves that they have no solution by eliminating one variable after
 * another, rounding each inequality to whole numbers on the way, as in Pugh's Omega test without its exhaustive part.
 */
final class IntegerSystem {
    private static final int MAX_ROWS = 400;
    private static final int MAX_STEPS = 400;

    private IntegerSystem() {}

    /**
     * Whether there may be a solution: false is certain, true is not.
     *
     * @param inequalities each a constant and then the coefficients of a form that is not negative
     */
    static boolean maySolve(List<long[]> inequalities) {
        try {
            List<long[]> rows = inequalities;
            for (int step = 0; step < MAX_STEPS && rows.size() <= MAX_ROWS; step++) {
                rows = tightened(rows);
                if (rows == null) {
                    return false;
                }
                if (rows.isEmpty()) {
                    return true;
                }
                long[] equality = equality(rows);
                rows = equality != null ? substitute(rows, equality) : project(rows, cheapestVariable(rows));
            }
            return true;
        } catch (ArithmeticException overflow) {
            return true;
        }
    }

    /** Whether a solution below 2^40 was found: true is certain, false is not. It gives one variable after another its least value. */
    static boolean hasSolution(List<long[]> inequalities) {
        List<long[]> rows = inequalities;
        int width = rows.getFirst().length;
        for (int variable = 1; variable < width; variable++) {
            if (!maySolve(rows)) {
                return false;
            }
            long low = -(1L << 40);
            long high = 1L << 40;
            while (low < high) {
                long[] atMost = new long[width];
                atMost[0] = (low + high) >> 1;
                atMost[variable] = -1;
                List<long[]> narrowed = new ArrayList<>(rows);
                narrowed.add(atMost);
                if (maySolve(narrowed)) {
                    high = atMost[0];
                } else {
                    low = atMost[0] + 1;
                }
            }
            long[] value = new long[width];
            value[0] = -low;
            value[variable] = 1;
            rows = substitute(rows, value);
        }
        return rows.stream().allMatch(row -> row[0] >= 0);
    }

    /** The rows in lowest terms, with only the strongest of parallel ones; null if one is false outright. */
    private static @Nullable List<long[]> tightened(List<long[]> rows) {
        List<long[]> kept = new ArrayList<>();
        for (long[] original : rows) {
            long divisor = 0;
            for (int i = 1; i < original.length; i++) {
                divisor = gcd(divisor, Math.absExact(original[i]));
            }
            if (divisor == 0) {
                if (original[0] < 0) {
                    return null;
                }
                continue;
            }
            long[] row = new long[original.length];
            for (int i = 0; i < row.length; i++) {
                row[i] = Math.floorDiv(original[i], divisor);
            }
            long[] twin = parallel(kept, row, 1);
            if (twin == null) {
                kept.add(row);
            } else {
                twin[0] = Math.min(twin[0], row[0]);
            }
            if (parallel(kept, row, -1) instanceof long[] opposite && Math.addExact(opposite[0], row[0]) < 0) {
                return null;
            }
        }
        return kept;
    }

    static long gcd(long a, long b) {
        return b == 0 ? a : gcd(b, a % b);
    }

    private static long @Nullable [] parallel(List<long[]> rows, long[] row, int sign) {
        for (long[] other : rows) {
            int i = 1;
            while (i < row.length && other[i] == sign * row[i]) {
                i++;
            }
            if (i == row.length) {
                return other;
            }
        }
        return null;
    }

    private static long @Nullable [] equality(List<long[]> rows) {
        for (long[] row : rows) {
            if (parallel(rows, row, -1) instanceof long[] opposite && opposite[0] == -row[0]) {
                return row;
            }
        }
        return null;
    }

    /** Solves for a variable of coefficient 1, or else takes a step of Euclid's algorithm towards having one. */
    private static List<long[]> substitute(List<long[]> rows, long[] equality) {
        int least = 0;
        for (int i = 1; i < equality.length; i++) {
            if (equality[i] != 0 && (least == 0 || Math.abs(equality[i]) < Math.abs(equality[least]))) {
                least = i;
            }
        }
        long[] change = new long[equality.length];
        boolean unit = Math.abs(equality[least]) == 1;
        for (int i = 0; i < change.length; i++) {
            change[i] = i == least && !unit ? 0 : equality[i] / equality[least];
        }
        List<long[]> result = new ArrayList<>();
        for (long[] row : rows) {
            result.add(combination(row, 1, change, -row[least]));
        }
        return result;
    }

    /** Prefers a variable whose elimination loses no precision, and then one that makes few rows. */
    private static int cheapestVariable(List<long[]> rows) {
        int best = 0;
        long bestCost = Long.MAX_VALUE;
        for (int i = 1; i < rows.getFirst().length; i++) {
            long lower = 0;
            long upper = 0;
            long greatest = 0;
            long least = 0;
            for (long[] row : rows) {
                lower += row[i] > 0 ? 1 : 0;
                upper += row[i] < 0 ? 1 : 0;
                greatest = Math.max(greatest, row[i]);
                least = Math.min(least, row[i]);
            }
            long cost = lower * upper + (greatest > 1 && least < -1 ? (long) MAX_ROWS * MAX_ROWS : 0);
            if (lower + upper > 0 && cost < bestCost) {
                best = i;
                bestCost = cost;
            }
        }
        return best;
    }

    private static List<long[]> project(List<long[]> rows, int variable) {
        List<long[]> result = new ArrayList<>();
        for (long[] row : rows) {
            if (row[variable] == 0) {
                result.add(row);
            }
            for (long[] upper : row[variable] > 0 ? rows : List.<long[]>of()) {
                if (upper[variable] < 0) {
                    result.add(combination(row, -upper[variable], upper, row[variable]));
                }
            }
        }
        return result;
    }

    private static long[] combination(long[] a, long timesA, long[] b, long timesB) {
        long[] sum = new long[a.length];
        for (int i = 0; i < sum.length; i++) {
            sum[i] = Math.addExact(Math.multiplyExact(a[i], timesA), Math.multiplyExact(b[i], timesB));
        }
        return sum;
    }
}
