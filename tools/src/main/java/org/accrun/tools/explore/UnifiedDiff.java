package org.accrun.tools.explore;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import org.accrun.tools.source.SourceFile;

/**
 * Changed lines in the form that {@code patch} takes. It compares bytes, so the old lines are given as they were saved,
 * whatever their encoding and their ends. In the text here, a character stands for one byte.
 */
final class UnifiedDiff {
    private static final int CONTEXT = 3;

    private UnifiedDiff() {}

    /** {@code changes} gives the new lines that take the place of each changed one. */
    static byte[] of(SourceFile file, NavigableMap<Integer, List<String>> changes) {
        List<String> saved = savedLines(file);
        int first = Math.max(1, changes.firstKey() - CONTEXT);
        int last = Math.min(saved.size(), changes.lastKey() + CONTEXT);
        List<String> lines = new ArrayList<>();
        for (int line = first; line <= last; line++) {
            String old = saved.get(line - 1);
            List<String> changed = changes.getOrDefault(line, List.of(file.line(line)));
            if (!changed.contains(file.line(line))) {
                lines.add("-" + old);
            }
            String end = (old.endsWith("\n") ? old : saved.getFirst()).endsWith("\r\n") ? "\r\n" : "\n";
            for (String text : changed) {
                lines.add(text.equals(file.line(line)) ? " " + old : "+" + bytesOf(text) + end);
            }
        }
        long after = lines.stream().filter(line -> !line.startsWith("-")).count();
        StringBuilder diff = new StringBuilder(bytesOf("--- " + file.name() + "\t\n+++ " + file.name() + "\t\n@@ -"
                + first + "," + (last - first + 1) + " +" + first + "," + after + " @@\n"));
        lines.forEach(line -> diff.append(line).append(line.endsWith("\n") ? "" : "\n\\ No newline at end of file\n"));
        return diff.toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    /** The lines with their ends. */
    private static List<String> savedLines(SourceFile file) {
        String text;
        try {
            text = Files.readString(Path.of(file.name()), StandardCharsets.ISO_8859_1);
        } catch (IOException compiledElsewhere) {
            return file.lines().stream().map(line -> bytesOf(line) + "\n").toList();
        }
        List<String> saved = List.of(text.split("(?<=\n)"));
        if (saved.size() != file.lines().size()) {
            throw Session.wrong(file.name()
                    + (text.lines().count() == saved.size()
                            ? " has changed since it was compiled"
                            : " has lines that end in a carriage return alone, which `patch` cannot read"));
        }
        return saved;
    }

    private static String bytesOf(String text) {
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }
}
