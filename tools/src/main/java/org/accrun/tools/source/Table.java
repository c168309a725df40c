package org.accrun.tools.source;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Position;

/** Rows for a terminal or a page. The first {@code textColumns} columns are words, and the rest numbers. */
public record Table(List<String> headings, int textColumns, List<Row> rows) {
    /**
     * One line, which may have fewer cells than the table has columns.
     *
     * @param place the source that it is about, or {@link Position#UNKNOWN}
     * @param details the rows that break it down, and stay under it
     */
    public record Row(Position place, List<Cell> cells, List<Row> details) {
        public Row(Position place, List<Cell> cells) {
            this(place, cells, List.of());
        }
    }

    public Table(int textColumns, String... headings) {
        this(List.of(headings), textColumns, new ArrayList<>());
    }

    public void add(String... cells) {
        add(Position.UNKNOWN, Stream.of(cells).map(Cell::of).toArray(Cell[]::new));
    }

    public void add(Position place, Cell... cells) {
        rows.add(new Row(place, List.of(cells)));
    }

    /** The first rows of a table that has the dearest first. */
    public Table shortened(int mostRows) {
        if (rows.size() <= mostRows) {
            return this;
        }
        Table shorter = new Table(headings, textColumns, new ArrayList<>(rows.subList(0, mostRows)));
        shorter.add("and " + (rows.size() - mostRows) + " cheaper");
        return shorter;
    }

    public String text() {
        List<List<String>> all = new ArrayList<>(List.of(headings));
        for (Row row : rows) {
            all.add(words("", row));
            row.details().forEach(detail -> all.add(words("  ", detail)));
        }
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

    private static List<String> words(String indent, Row row) {
        List<String> words =
                new ArrayList<>(row.cells().stream().map(Cell::text).toList());
        words.set(0, indent + words.getFirst());
        return words;
    }
}
