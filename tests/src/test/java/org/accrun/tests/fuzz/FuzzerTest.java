package org.accrun.tests.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FuzzerTest {
    @Test
    void randomRegionsAgreeWithTheHost() {
        assertEquals(
                0,
                Fuzzer.run("--regions=16", "--shrink=0", "--accrun=../target/accrun/bin/accrun"),
                "the failing programs are in tests/target/fuzz");
    }

    @Test
    void shrinkingKeepsTheCauseAndDropsTheRest() throws IOException, InterruptedException {
        Predicate<Case> fails = variant -> variant.text().contains("switch");
        Case failure = LongStream.range(1, 1000)
                .mapToObj(Case::of)
                .filter(fails)
                .findFirst()
                .orElseThrow();
        Case shrunk = Shrinker.shrink(
                failure,
                variants -> IntStream.range(0, variants.size())
                        .filter(i -> fails.test(variants.get(i)))
                        .boxed()
                        .collect(Collectors.toSet()));
        assertTrue(fails.test(shrunk));
        assertFalse(shrunk.text().contains("default:") || shrunk.text().contains("case 0:"), shrunk.text());
    }
}
