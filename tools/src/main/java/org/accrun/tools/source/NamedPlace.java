package org.accrun.tools.source;

/**
 * A file, or {@code FILE:LINE}, as the user names one in an option or a command.
 *
 * @param file the end of a path, in whole components
 * @param line 0 for all of the file
 */
public record NamedPlace(String file, int line) {
    public static NamedPlace parse(String text) {
        int colon = text.lastIndexOf(':');
        return text.matches("(?s).+:\\d{1,9}")
                ? new NamedPlace(text.substring(0, colon), Integer.parseInt(text.substring(colon + 1)))
                : new NamedPlace(text, 0);
    }

    /** Whether it names the file that a program knows by this path. */
    public boolean isIn(String path) {
        return components(path).endsWith(components(file));
    }

    private static String components(String path) {
        return ("/" + path.replace('\\', '/')).replaceAll("/(\\.?/)+", "/");
    }

    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line;
    }
}
