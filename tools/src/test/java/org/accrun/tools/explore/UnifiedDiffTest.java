package org.accrun.tools.explore;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.accrun.tools.source.SourceFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnifiedDiffTest {
    @Test
    void aPatchKeepsTheEndsOfLinesAsTheyWereSaved(@TempDir Path directory) throws IOException {
        String name = Files.writeString(directory.resolve("a b.c"), "one\r\ntwo\r\nthree")
                .toString();
        byte[] patch = UnifiedDiff.of(
                SourceFile.of(name, List.of("one", "two", "three")), new TreeMap<>(Map.of(2, List.of("2", "2.5"))));
        assertEquals(
                "--- " + name + "\t\n+++ " + name
                        + "\t\n@@ -1,3 +1,4 @@\n one\r\n-two\r\n+2\r\n+2.5\r\n three\n\\ No newline at end of file\n",
                new String(patch, StandardCharsets.UTF_8));
    }
}
