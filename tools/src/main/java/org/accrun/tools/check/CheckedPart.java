package org.accrun.tools.check;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.source.NamedPlace;

/**
 * The launches that {@code --check} interprets.
 *
 * @param launches how many of each region, from its first on
 * @param places files, or lines of directives; empty for all regions
 */
public record CheckedPart(long launches, List<NamedPlace> places) {
    /** {@code places} are separated by commas. */
    public CheckedPart(long launches, String places) {
        this(
                launches,
                Stream.of(places.split(",", -1))
                        .filter(place -> !place.isEmpty())
                        .map(NamedPlace::parse)
                        .toList());
    }

    /** How many launches of this region are checked. */
    long launchesOf(Position region) {
        return places.isEmpty() || places.stream().anyMatch(place -> holds(place, region)) ? launches : 0;
    }

    /** The places that hold none of these regions, and so may be mistyped. */
    List<NamedPlace> missedBy(Collection<Position> regions) {
        return places.stream()
                .filter(place -> regions.stream().noneMatch(region -> holds(place, region)))
                .toList();
    }

    private static boolean holds(NamedPlace place, Position region) {
        return place.isIn(region.file()) && (place.line() == 0 || place.line() == region.line());
    }
}
