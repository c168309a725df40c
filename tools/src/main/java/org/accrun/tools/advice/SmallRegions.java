package org.accrun.tools.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.accrun.tools.profile.NestProfile;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.profile.RegionProfile;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Statement;

/**
 * Regions that are launched often, and do less than a launch costs. Those of one loop or function get one note. Moving them to the
 * host is no advice: where their data is mapped, the host's is stale.
 */
final class SmallRegions {
    private static final int LEAST_LAUNCHES = 50;

    /** One core runs this many statements in about the five microseconds that a launch on a GPU takes. */
    private static final double LAUNCH_WORK = 20_000;

    /** A loop's head, and the brackets or the end of its body. */
    private static final Pattern BARE_LOOP =
            Pattern.compile("\\s*(for\\s*\\([\\w\\s=<>;+*/-]*\\)[\\s{}]*|do\\b[\\w =,+*/-]*\\s*end\\s*do\\s*)");

    /** The words of a directive that {@code kernels} would do without, to the same result. */
    private static final Pattern IMPLIED = Pattern.compile(
            "acc|parallel|kernels|loop|independent|seq|auto|(gang|worker|vector|collapse|tile|num_\\w+|vector_length|reduction|copy|present|default)\\b.*");

    private SmallRegions() {}

    static List<Advice> find(Profile profile) {
        Map<Object, List<RegionProfile>> groups = new LinkedHashMap<>();
        for (RegionProfile region : profile.regions()) {
            List<NestProfile> nests = region.nests();
            if (!nests.isEmpty() && nests.stream().allMatch(nest -> nest.hasRates() && nest.work() < LAUNCH_WORK)) {
                SourceFile file = profile.sources().file(region.position.file());
                Object group = mergedLoop(file, region.position.line())
                        .map(Object.class::cast)
                        .or(() -> file.definitionAround(region.position.line())
                                .map(function -> List.of(file.name(), function)))
                        .orElse(region);
                groups.computeIfAbsent(group, _ -> new ArrayList<>()).add(region);
            }
        }
        return groups.values().stream()
                .filter(group -> launches(group) >= LEAST_LAUNCHES)
                .map(group -> advice(group, profile))
                .toList();
    }

    /** The loop around a line if it could be one region: the host does nothing in it, and no directive there changes what is computed. */
    static Optional<Statement> mergedLoop(SourceFile file, int line) {
        return file.around(line).reversed().stream()
                .filter(statement -> statement.isLoop() && !statement.isForDevice())
                .findFirst()
                .filter(loop ->
                        BARE_LOOP.matcher(HostText.of(file, loop).text()).matches())
                .filter(loop -> file.statements().stream()
                        .filter(other -> loop.holds(other.line()) && !other.isLoop())
                        .flatMap(directive -> directive.clauses().stream())
                        .allMatch(IMPLIED.asMatchPredicate()));
    }

    private static long launches(List<RegionProfile> regions) {
        return regions.stream()
                .flatMap(region -> region.nests().stream())
                .mapToLong(nest -> nest.main.count())
                .sum();
    }

    private static Advice advice(List<RegionProfile> regions, Profile profile) {
        RegionProfile first = regions.stream()
                .min(Comparator.comparingInt(region -> region.position.line()))
                .orElseThrow();
        List<NestProfile> nests =
                regions.stream().flatMap(region -> region.nests().stream()).toList();
        long launches = launches(regions);
        double seconds = nests.stream().mapToDouble(NestProfile::seconds).sum()
                + profile.launching() * (double) launches / (double) launches(profile.regions());
        boolean several = regions.size() > 1;
        String problem = (several
                        ? regions.size() + " regions in `" + profile.sources().functionAt(first.position)
                                + "`, from this one on, are too small to pay for their launches: they"
                        : "this region is too small to pay for its launch: it")
                + " started " + launches + " kernels of at most about "
                + Math.round(nests.stream().mapToDouble(NestProfile::work).max().orElse(0))
                + " statements, which took " + Figures.time(seconds) + " in all";
        return mergedLoop(profile.sources().file(first.position.file()), first.position.line())
                .map(loop -> new Advice(
                        first.position,
                        problem,
                        "make one region of the whole loop by putting this before line " + loop.line()
                                + " and removing the directives in it",
                        "#pragma acc kernels",
                        seconds))
                .orElseGet(() -> new Advice(
                        first.position,
                        problem,
                        "give each launch more work, or join " + (several ? "their loops" : "it with its neighbours"),
                        "",
                        seconds));
    }
}
