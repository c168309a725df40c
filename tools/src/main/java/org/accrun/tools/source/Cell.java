package org.accrun.tools.source;

import org.accrun.runtime.data.Sizes;

/**
 * An entry of a table.
 *
 * @param value what its column is sorted by, or NaN where that is the text or there is no figure
 */
public record Cell(String text, double value) {
    public static final Cell EMPTY = of("");

    public static Cell of(String text) {
        return new Cell(text, Double.NaN);
    }

    public static Cell count(long count) {
        return new Cell(String.valueOf(count), (double) count);
    }

    public static Cell time(double seconds) {
        return new Cell(Figures.time(seconds), seconds);
    }

    public static Cell size(long bytes) {
        return new Cell(Sizes.inWords(bytes), (double) bytes);
    }

    public static Cell percent(double part, double whole) {
        return whole > 0 ? new Cell(Figures.percent(part, whole), part / whole) : EMPTY;
    }

    /** In thousands of millions a second. */
    public static Cell rate(double amount, double seconds) {
        return seconds > 0 ? new Cell(Figures.rounded(amount / seconds / 1e9), amount / seconds) : of("?");
    }
}
