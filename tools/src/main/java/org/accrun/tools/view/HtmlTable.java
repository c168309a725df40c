package org.accrun.tools.view;

import org.accrun.tools.source.Cell;
import org.accrun.tools.source.Table;

/** A table that {@code page.js} can sort. A row and its details make one {@code tbody}, and so move together. */
final class HtmlTable {
    private final Table table;
    private final HtmlSources sources;
    private final Markup markup = new Markup();

    private HtmlTable(Table table, HtmlSources sources) {
        this.table = table;
        this.sources = sources;
    }

    static Markup of(Table table, HtmlSources sources) {
        return new HtmlTable(table, sources).write();
    }

    private Markup write() {
        markup.add("<div class=rows><table><thead><tr>");
        for (int i = 0; i < table.headings().size(); i++) {
            markup.add(
                    "<th class={}><button>{}</button>",
                    kind(i),
                    i == 0 ? "name" : table.headings().get(i));
        }
        for (Table.Row row : table.rows()) {
            markup.add("<tbody><tr>");
            cells(row);
            for (Table.Row detail : row.details()) {
                markup.add("<tr class=detail>");
                cells(detail);
            }
        }
        return markup.add("</table></div>");
    }

    private void cells(Table.Row row) {
        for (int i = 0; i < table.headings().size(); i++) {
            Cell cell = i < row.cells().size() ? row.cells().get(i) : Cell.EMPTY;
            if (Double.isNaN(cell.value())) {
                markup.add(
                        "<td class={}>{}</td>", kind(i), i == 0 ? sources.link(row.place(), cell.text()) : cell.text());
            } else if (table.headings().get(i).equals(ProfileTables.SHARE)) {
                markup.add(
                        "<td class=share data-value={} style=--share:{}%>{}</td>",
                        value(cell), 100 * cell.value(), cell.text());
            } else {
                markup.add("<td class=number data-value={}>{}</td>", value(cell), cell.text());
            }
        }
    }

    private static String value(Cell cell) {
        return Double.toString(cell.value());
    }

    private String kind(int column) {
        return column < table.textColumns() ? "words" : "number";
    }
}
