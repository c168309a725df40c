package org.accrun.language;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.oracle.truffle.api.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.accrun.frontend.CompileOptions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramInputsTest {
    @BeforeEach
    void useOwnCache(@TempDir Path cache) {
        System.setProperty("accrun.cache", cache.toString());
    }

    @AfterEach
    void forgetCache() {
        System.clearProperty("accrun.cache");
    }

    @Test
    void aCommandLineIsSortedIntoFilesFlagsAndLibraries() {
        String words = String.join("\0", "my file.c", "-DA=b c", "-lm", "-Llib", "-gpu=managed", "b.f90", "");
        assertEquals(
                new ProgramInputs(
                        List.of(Path.of("my file.c"), Path.of("b.f90")),
                        new CompileOptions(List.of("-DA=b c"), List.of("m"), List.of(Path.of("lib")), true)),
                ProgramInputs.of(Source.newBuilder("openacc", words, "command")
                        .mimeType(ProgramInputs.COMMAND_LINE)
                        .build()));
    }

    @Test
    void textKeepsItsNameInMessagesAndLosesItsByteOrderMark() throws IOException {
        assertEquals(
                "#line 1 \"a\\\\b \\\"c\\\" d.c\"\nint x;\r\n",
                Files.readString(fileOf("\uFEFFint x;\r\n", "a\\b \"c\"\nd.c")));
    }

    @Test
    void textIsCUnlessItsNameSaysOtherwise() {
        assertTrue(fileOf("int x;", "Unnamed").toString().endsWith(".c"));
        assertTrue(fileOf("int x;", "a.cpp").toString().endsWith(".cpp"));
    }

    private static Path fileOf(String text, String name) {
        return ProgramInputs.of(Source.newBuilder("openacc", text, name).build())
                .files()
                .getFirst();
    }
}
