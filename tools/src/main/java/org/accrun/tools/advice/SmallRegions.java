package org.accrun.tools.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.accrun.tools.profile.NestProfile;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.profile.RegionProfile;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Statement;

/** Regions that are launched often, and do less than a launch costs. */
final class SmallRegions {
    private static final int LEAST_LAUNCHES = 50;

    /** One core runs this many statements in about the five microseconds that a launch on a GPU takes. */
    private static final double LAUNCH_WORK = 20_000;

    private static final Pattern CALL = Pattern.compile("\\b(?!(?:for|while|if|sizeof)\\b)\\w+\\s*\\(");

    private SmallRegions() {}

    static List<Advice> find(Profile profile) {
        List<Advice> found = new ArrayList<>();
        for (RegionProfile region : profile.regions()) {
            List<NestProfile> nests = region.nests();
            long launches = nests.stream().mapToLong(nest -> nest.main.count()).sum();
            if (launches >= LEAST_LAUNCHES
                    && nests.stream().allMatch(nest -> nest.hasRates() && nest.work() < LAUNCH_WORK)) {
                found.add(advice(region, launches, profile.sources().file(region.position.file())));
            }
        }
        return found;
    }

    /** Whether the loop calls nothing on the host, and holds no directive that a region may not. */
    private static boolean fitsInOneRegion(Statement loop, SourceFile file) {
        return !CALL.matcher(Placement.hostText(file, loop)).find()
                && file.statements().stream()
                        .noneMatch(other -> loop.line() <= other.line()
                                && other.line() <= loop.end()
                                && !other.isLoop()
                                && !other.isForDevice());
    }

    /** Moving the region to the host is no advice: where its data is mapped, the host's is stale. */
    private static Advice advice(RegionProfile region, long launches, SourceFile file) {
        double work =
                region.nests().stream().mapToDouble(NestProfile::work).max().orElse(0);
        String problem = "this region is too small to pay for its launch: it started " + launches
                + " kernels of at most about " + Math.round(work) + " statements, which took "
                + Figures.time((region.seconds() - region.hostSeconds()) / launches) + " each";
        Optional<Statement> loop = file.around(region.position.line()).reversed().stream()
                .filter(Statement::isLoop)
                .findFirst();
        if (loop.isEmpty() || !fitsInOneRegion(loop.get(), file)) {
            return new Advice(
                    region.position,
                    problem,
                    "give each launch more work, or join it with its neighbours",
                    "",
                    region.seconds());
        }
        return new Advice(
                region.position,
                problem,
                "make one region of the whole loop by putting this before line "
                        + loop.get().line() + " and removing the directives in it",
                "#pragma acc kernels",
                region.seconds());
    }
}
