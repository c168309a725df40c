package org.accrun.tools.check;

import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Position;

/**
 * The launches that {@code --check} interprets.
 *
 * @param launches how many of each region, from its first on
 * @param places files, or {@code FILE:LINE} of directives, separated by commas; empty for all regions
 */
public record CheckedPart(long launches, String places) {
    boolean has(Position region) {
        String file = "/" + region.file();
        return places.isEmpty()
                || Stream.of(places.split(",", -1))
                        .anyMatch(place ->
                                file.endsWith("/" + place) || (file + ":" + region.line()).endsWith("/" + place));
    }
}
