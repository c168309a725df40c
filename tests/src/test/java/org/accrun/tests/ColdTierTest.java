package org.accrun.tests;

import static org.accrun.tests.ToolSession.accrun;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The programs about aliases give the same while their regions are cold. */
class ColdTierTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "cold_bind.c",
                "cold_threads.c",
                "caller_data_clause.c",
                "firstprivate_array_alias.c",
                "firstprivate_scalar_alias.c",
                "scalar_aliases.cpp",
                "zero_modifier.c"
            })
    void underAuto(String name) throws Exception {
        Path source = Path.of("programs", "memory", name).toAbsolutePath();
        Outcome outcome = accrun("--device=auto", source.toString());
        assertEquals(
                Files.readString(source.resolveSibling(name.replaceFirst("\\.c(pp)?$", ".out"))),
                outcome.output(),
                outcome.errors());
    }
}
