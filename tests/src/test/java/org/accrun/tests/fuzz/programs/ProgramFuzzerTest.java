package org.accrun.tests.fuzz.programs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.accrun.tests.fuzz.Shrinker;
import org.junit.jupiter.api.Test;

class ProgramFuzzerTest {
    @Test
    void randomProgramsAgreeWithTheModel() {
        assertEquals(
                0,
                ProgramFuzzer.run("--programs=12", "--shrink=0", "--accrun=../target/accrun/bin/accrun"),
                "the failing programs are in tests/target/fuzz-programs");
    }

    @Test
    void soDoNativeOnes() {
        assertEquals(
                0,
                ProgramFuzzer.run(
                        "--native",
                        "--programs=12",
                        "--device=opencl",
                        "--shrink=0",
                        "--accrun=../target/accrun/bin/accrun"),
                "the failing programs are in tests/target/fuzz-programs");
    }

    @Test
    void shrinkingKeepsTheCauseAndDropsTheRest() throws IOException, InterruptedException {
        Predicate<Program> fails = variant -> variant.text().contains("region_step_copyin");
        Program failure = LongStream.range(1, 1000)
                .mapToObj(seed -> Program.of(seed, Set.of()))
                .filter(fails)
                .findFirst()
                .orElseThrow();
        Program shrunk = Shrinker.shrink(
                failure,
                variants -> IntStream.range(0, variants.size())
                        .filter(i -> fails.test(variants.get(i)))
                        .boxed()
                        .collect(Collectors.toSet()));
        assertTrue(fails.test(shrunk));
        assertTrue(shrunk.text().lines().count() < 12, shrunk.text());
    }
}
