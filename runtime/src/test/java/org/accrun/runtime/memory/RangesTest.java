package org.accrun.runtime.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RangesTest {
    private static final int SIZE = 3 * 4096;

    @Test
    void rangesAndMarksAgreeWithABitForEachByte() {
        SplittableRandom random = new SplittableRandom(1);
        long base = (1L << 30) - 4096; // across two leaves of the table
        BitSet model = new BitSet();
        Ranges ranges = new Ranges();
        Marks marks = new Marks();
        for (int step = 0; step < 3000; step++) {
            int[] changed = span(random);
            long from = base + changed[0];
            long to = base + changed[1];
            if (random.nextBoolean()) {
                ranges.gaps(from, to).forEach(gap -> marks.set(gap.start(), gap.end()));
                ranges.add(from, to);
                model.set(changed[0], changed[1]);
            } else {
                ranges.within(from, to).forEach(part -> marks.clear(part.start(), part.end()));
                ranges.remove(from, to);
                model.clear(changed[0], changed[1]);
            }
            int[] asked = span(random);
            int count = model.get(asked[0], asked[1]).cardinality();
            assertEquals(
                    count,
                    ranges.within(base + asked[0], base + asked[1]).stream()
                            .mapToLong(Extent::bytes)
                            .sum());
            assertEquals(count == asked[1] - asked[0], ranges.contains(base + asked[0], base + asked[1]));
            assertEquals(count > 0, ranges.meets(base + asked[0], base + asked[1]));
            assertEquals(count > 0, marks.any(base + asked[0], base + asked[1]));
            assertEquals(model.isEmpty(), marks.isEmpty());
        }
    }

    private static int[] span(SplittableRandom random) {
        int unit = List.of(1, 1, 64, 4096).get(random.nextInt(4));
        int from = random.nextInt(SIZE / unit) * unit;
        return new int[] {from, Math.min(SIZE, from + unit * random.nextInt(unit == 1 ? 100 : 4))};
    }
}
