package org.accrun.tools.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class TimingTest {
    /** Returns how many of them were timed. */
    private static int run(Timing timing, int pieces, double seconds) {
        int timed = 0;
        for (int i = 0; i < pieces; i++) {
            long weight = timing.next(false);
            if (weight > 0) {
                timing.add(seconds, weight);
                timed++;
            }
        }
        return timed;
    }

    @Test
    void aFewShortPiecesStandForAll() {
        Timing timing = new Timing();
        assertTrue(run(timing, 10_000, 1e-5) < 40);
        assertEquals(10_000, timing.count());
        assertEquals(0.1, timing.seconds(), 1e-9);
    }

    @Test
    void eachLongPieceIsTimed() {
        assertEquals(50, run(new Timing(), 50, 0.01));
    }

    @Test
    void aSumKeepsTheExtremes() {
        Timing small = new Timing();
        Timing large = new Timing();
        run(small, 1000, 1e-6);
        run(large, 2, 1);
        Timing sum = Timing.sum(List.of(small, large, new Timing()));
        assertEquals(1002, sum.count());
        assertEquals(2.001, sum.seconds(), 1e-9);
        assertEquals(List.of(1e-6, 1.0), List.of(sum.least(), sum.most()));
    }

    @Test
    void whatAFirstLaunchTakesBeyondTheOthersIsNoTimeOfTheKernel() {
        KernelTiming kernel = new KernelTiming();
        run(kernel.first, 1, 0.5);
        assertEquals(0.5, kernel.warmSeconds());
        run(kernel.later, 9, 0.01);
        assertEquals(0.1, kernel.warmSeconds(), 1e-9);
        assertEquals(0.49, kernel.warmingUp(), 1e-9);
    }
}
