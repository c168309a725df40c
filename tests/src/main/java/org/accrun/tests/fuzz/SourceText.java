package org.accrun.tests.fuzz;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** The fixed parts of a generated program, and the layout of the others. */
public final class SourceText {
    private SourceText() {}

    public static String resource(Class<?> neighbour, String name) {
        try (InputStream stream = Objects.requireNonNull(neighbour.getResourceAsStream(name))) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String indented(String text) {
        StringBuilder result = new StringBuilder();
        int depth = 0;
        for (String line : text.lines().toList()) {
            depth -= line.startsWith("}") ? 1 : 0;
            result.repeat("    ", line.startsWith("#") ? 0 : depth).append(line).append('\n');
            depth += line.endsWith("{") ? 1 : 0;
        }
        return result.toString();
    }
}
