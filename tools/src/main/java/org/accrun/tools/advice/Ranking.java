package org.accrun.tools.advice;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.accrun.tools.profile.Profile;

/**
 * The advice for a run, by the time that it would save.
 *
 * @param slight what would save less than 1% of the run
 */
public record Ranking(List<Advice> worthwhile, List<Advice> slight) {
    public static Ranking of(Profile profile) {
        // A linked program names no sources, so the finders would not know of those that only launch or copy.
        profile.directives().forEach(directive -> profile.sources().file(directive.position.file()));
        return of(
                Stream.of(
                                RepeatedCopies.find(profile),
                                HotHostLoops.find(profile),
                                SmallRegions.find(profile),
                                Layouts.find(profile))
                        .flatMap(List::stream)
                        .toList(),
                profile.steady());
    }

    static Ranking of(List<Advice> found, double runSeconds) {
        List<Advice> ranked = found.stream()
                .sorted(Comparator.comparingDouble(Advice::seconds).reversed())
                .toList();
        int cut = (int) ranked.stream()
                .filter(advice -> advice.seconds() >= runSeconds / 100)
                .count();
        return new Ranking(ranked.subList(0, cut), ranked.subList(cut, ranked.size()));
    }
}
