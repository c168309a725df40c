package org.accrun.tools.advice;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.profile.MadeUpRun;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RankingTest {
    private static List<Advice> saving(double... seconds) {
        return DoubleStream.of(seconds)
                .mapToObj(time -> new Advice(Position.UNKNOWN, "", "", "", time))
                .toList();
    }

    @Test
    void adviceIsRankedAndCutAtOnePerCent() {
        assertEquals(new Ranking(saving(40, 3, 1), saving(0.99, 0.1)), Ranking.of(saving(0.99, 3, 0.1, 40, 1), 100));
        assertEquals(List.of(), Ranking.of(saving(0.5), 100).worthwhile());
    }

    @Test
    void aRunsOwnLengthDecides(@TempDir Path directory) throws IOException {
        Texts texts = Texts.of(directory.resolve("a.c"), """
            void f(int n, double *a) {
                for (int i = 0; i < n; i++) a[i] = i;
                for (int i = 0; i < n; i++) a[i] = sqrt(a[i]);
                for (int i = 0; i < n; i++) a[i] = rand();
            }""");
        String name = texts.file().name();
        Map<Position, Double> lines =
                Map.of(new Position(name, 2, 0), 0.1, new Position(name, 3, 0), 2.0, new Position(name, 4, 0), 5.0);
        Ranking ranking = Ranking.of(MadeUpRun.onHost(texts.sources(), 20, lines));
        assertEquals(
                List.of("4 ", "3 #pragma acc kernels"),
                ranking.worthwhile().stream()
                        .map(advice -> advice.position().line() + " " + advice.paste())
                        .toList());
        assertEquals(
                "it cannot be a region while it calls `rand`",
                ranking.worthwhile().getFirst().remedy());
        assertEquals(1, ranking.slight().size());
        assertEquals(
                3,
                Ranking.of(MadeUpRun.onHost(texts.sources(), 8, lines))
                        .worthwhile()
                        .size());
    }

    @Test
    void fortranGetsItsOwnDirectives() {
        Advice advice = new Advice(new Position("a.f90", 3, 1), "slow", "put this first", "#pragma acc kernels", 1);
        assertEquals(
                "a.f90:3:1: note: slow; put this first, with `!$acc end kernels` after the loop:\n!$acc kernels",
                advice.diagnostic().toString());
    }
}
