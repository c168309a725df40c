package org.accrun.runtime.rehearsal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class RehearsalTest {
    /** A run ignores its failure, which only costs time, so nothing else would tell of one. */
    @Test
    void everyRegionReachesTheDevice() {
        assertEquals(9 * 2000 / 2, Rehearsal.play(() -> false));
    }
}
