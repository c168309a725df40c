package org.accrun.tools.source;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Rows for a terminal or a page. The first {@code textColumns} columns are words, and the rest numbers. */
public record Table(List<String> headings, int textColumns, List<List<String>> rows) {
    public Table(int textColumns, String... headings) {
        this(List.of(headings), textColumns, new ArrayList<>());
    }

    public void add(String... cells) {
        rows.add(List.of(cells));
    }

    public String text() {
        List<List<String>> all =
                Stream.concat(Stream.of(headings), rows.stream()).toList();
        int[] widths = new int[headings.size()];
        all.forEach(row -> Arrays.setAll(
                widths, i -> Math.max(widths[i], i < row.size() ? row.get(i).length() : 0)));
        StringBuilder text = new StringBuilder();
        for (List<String> row : all) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < row.size(); i++) {
                String padding = " ".repeat(widths[i] - row.get(i).length());
                line.append(i == 0 ? "" : "  ").append(i < textColumns ? row.get(i) + padding : padding + row.get(i));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
