package org.accrun.tests;

import static org.accrun.tests.ToolSession.accrun;
import static org.accrun.tests.ToolSession.assertInOrder;
import static org.accrun.tests.ToolSession.write;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import org.junit.jupiter.api.Test;

/** Programs whose output a race decides, which {@code tests/programs/check} cannot hold. */
class CheckTest {
    @Test
    void racesAreFoundWithoutAGpu() throws Exception {
        write("races.c", """
                int main(void) {
                    static int hits[4][4], cell[64];
                    double scratch[2], *sums = (double[64]){0};
                    for (int turn = 0; turn < 2; turn++) {
                #pragma acc parallel loop copy(hits)
                        for (int i = 0; i < 2 + 62 * turn; i++)
                            hits[1][i % 4] += 1;
                    }
                #pragma acc parallel loop copy(cell)
                    for (int i = 0; i < 63; i++) cell[i] = cell[i + 1] + i + 1;
                #pragma acc parallel loop copyout(sums[0:64])
                    for (int i = 0; i < 64; i++) {
                        scratch[i % 2] = i;
                        sums[i] = scratch[i % 2];
                    }
                    int state = 1;
                #pragma acc parallel loop copy(cell)
                    for (int i = 0; i < 64; i++) cell[i] = state = state * 3 % 7;
                }
                """);
        Outcome all = accrun("--check", "--device=host", "races.c");
        assertEquals(1, all.status());
        assertInOrder(
                all.errors(),
                "races.c:7:",
                "two iterations write the same element of `hits`, `hits[1][0]`",
                "#pragma acc atomic",
                "races.c:10:",
                "one iteration writes `cell[1]`, which another reads",
                "races.c:13:",
                "private(scratch)",
                "races.c:18:",
                "each iteration reads `state` as the one before");
        Outcome first = accrun("--check-launches=1", "races.c");
        assertFalse(first.errors().contains("hits"), first.errors());
        assertInOrder(first.errors(), "cell[1]");
        Outcome one = accrun("--check-only=races.c:9", "races.c");
        assertInOrder(one.errors(), "cell[1]");
        assertFalse(one.errors().contains("hits"), one.errors());
        assertInOrder(accrun("--check-only=other.c", "races.c").errors(), "no region ran at other.c");
    }

    @Test
    void theFirstElementThatDiffersIsNamed() throws Exception {
        // The device exchanges these loops, so another iteration is the last to write.
        write("differs.c", """
                int main(void) {
                    static float a[32][32], last[2];
                #pragma acc parallel loop collapse(2) copy(a, last)
                    for (int i = 0; i < 31; i++)
                        for (int j = 0; j < 31; j++) last[(i ^ j) % 2] = a[j][i] + 32 * i + j;
                }
                """);
        assertInOrder(
                accrun("--check", "--device=multicore", "differs.c").errors(),
                "a race",
                "differs.c:5:",
                "`last[1]` differs: it is 958.0 on the device, but 989.0 when the region runs in order");
    }
}
