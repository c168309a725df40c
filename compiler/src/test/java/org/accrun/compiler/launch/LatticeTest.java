package org.accrun.compiler.launch;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LatticeTest {
    @Test
    void twoPointsGiveTheirLine() {
        Lattice line = Lattice.point(new long[] {1500, 1, 0}).with(new long[] {1500, 2, 1500});
        long[] coordinates = new long[1];
        assertTrue(line.locate(new long[] {1500, 12, 16500}, coordinates));
        assertArrayEquals(new long[] {10}, coordinates);
        assertFalse(line.locate(new long[] {1500, 12, 16501}, coordinates));
        assertFalse(line.locate(new long[] {1501, 12, 16500}, coordinates));
        assertTrue(line.isFixed(0));
    }

    @Test
    void holdingOneValueLeavesTheOthersFree() {
        Lattice plane = Lattice.point(new long[] {0, 0}).with(new long[] {1, 3}).with(new long[] {2, 0});
        Lattice line = plane.where(plane.value(1));
        assertEquals(1, line.rank());
        assertTrue(line.locate(new long[] {8, 0}, new long[1]));
        assertFalse(line.locate(new long[] {1, 3}, new long[1]));
    }

    @Test
    void everyPointThatWasAddedIsFoundAtItsCoordinates() {
        SplittableRandom random = new SplittableRandom(1);
        for (int trial = 0; trial < 500; trial++) {
            List<long[]> points = Stream.generate(() -> random.longs(4, -20, 20).toArray())
                    .limit(random.nextInt(1, 7))
                    .toList();
            Lattice lattice = Lattice.point(points.getFirst());
            for (long[] point : points) {
                lattice = lattice.with(point);
            }
            for (long[] point : points) {
                long[] coordinates = new long[lattice.rank()];
                assertTrue(lattice.locate(point, coordinates));
                for (int i = 0; i < point.length; i++) {
                    assertEquals(point[i], lattice.value(i).at(coordinates));
                }
            }
        }
    }
}
