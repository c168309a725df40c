package org.accrun.runtime.selection;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RankTest {
    @Test
    void aSlurmStepHasRanksAndABatchScriptHasNone() {
        assertEquals(
                new Rank(6, 2, 4, true),
                Rank.of(Map.of(
                        "SLURM_PROCID", "6",
                        "SLURM_LOCALID", "2",
                        "SLURM_STEP_NUM_TASKS", "11",
                        "SLURM_STEP_TASKS_PER_NODE", "4(x2),3")));
        assertEquals(
                new Rank(0, 0, 1, false),
                Rank.of(Map.of("SLURM_PROCID", "0", "SLURM_LOCALID", "0", "SLURM_NTASKS", "8")));
    }

    @ParameterizedTest
    @CsvSource({"run.json, run.3.json", "a.b/run, a.b/run.3", ".run, .run.3", "/dev/stderr, /dev/stderr"})
    void eachRankWritesItsOwnFile(String given, String own) {
        assertEquals(own, new Rank(3, 1, 2, true).own(given));
        assertEquals(given, new Rank(0, 0, 1, false).own(given));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # ranks, usable, own, all, threads
            4, 16, 16, 16, 4
            # bound to a socket each, and two to a socket
            2, 8, 8, 16, 8
            4, 8, 8, 16, 4
            # bound to a core, and more ranks than cores
            2, 1, 1, 16, 1
            4, 2, 2, 2, 1
            # a container's quota
            2, 4, 64, 64, 2
            """)
    void ranksShareTheCores(int ranks, int usable, int own, int all, int threads) {
        assertEquals(threads, new Rank(0, 0, ranks, true).cores(usable, own, all));
    }
}
