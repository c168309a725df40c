package org.accrun.tools.source;

import java.util.Locale;
import org.accrun.compiler.diagnostic.Position;

/** Numbers as people read them. */
public final class Figures {
    private Figures() {}

    public static String time(double seconds) {
        return seconds >= 1
                ? rounded(seconds) + " s"
                : seconds >= 1e-3 ? rounded(seconds * 1e3) + " ms" : rounded(seconds * 1e6) + " us";
    }

    /** Three digits, or all before the point. */
    public static String rounded(double value) {
        return String.format(Locale.ROOT, value >= 99.95 ? "%.0f" : value >= 9.995 ? "%.1f" : "%.2f", value);
    }

    public static String percent(double part, double whole) {
        return whole > 0 ? Math.round(100 * part / whole) + "%" : "";
    }

    public static String place(Position position) {
        return position.line() == 0 ? "(API)" : position.file() + ":" + position.line();
    }

    /** How a message at {@code from} names another place. */
    public static String line(Position place, Position from) {
        return place.line() == 0
                ? "a call of the API"
                : place.file().equals(from.file()) ? "line " + place.line() : place(place);
    }
}
