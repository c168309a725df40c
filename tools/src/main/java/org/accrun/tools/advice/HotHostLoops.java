package org.accrun.tools.advice;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Statement;

/** Loops that take much of the run and have no directive. */
public final class HotHostLoops {
    private static final double LEAST_SHARE = 0.1;
    private static final double LEAST_SECONDS = 0.05;

    private HotHostLoops() {}

    /** The sampled time of each loop nest of host code. */
    public static Map<Statement, Double> nests(Profile profile) {
        Map<Statement, Double> seconds = new HashMap<>();
        profile.hostLines().forEach((position, time) -> {
            SourceFile file = profile.sources().file(position.file());
            file.around(position.line()).reversed().stream()
                    .filter(Statement::isLoop)
                    .findFirst()
                    .ifPresent(loop -> seconds.merge(head(loop, file), time, Double::sum));
        });
        return seconds;
    }

    /** The outermost loop that holds this one and no other. One that holds several nests most likely steps through time. */
    private static Statement head(Statement loop, SourceFile file) {
        Statement parent = loop.parent();
        boolean alone = parent != null
                && parent.text().equals("for")
                && file.statements().stream()
                                .filter(other -> parent.equals(other.parent()))
                                .count()
                        == 1;
        return parent != null && alone ? head(parent, file) : loop;
    }

    static List<Advice> find(Profile profile) {
        List<Advice> found = new ArrayList<>();
        double useful = profile.running() - profile.opening() - profile.compiling();
        // On a busy machine the host's time is more than its CPU time.
        double stretch = profile.hostCode()
                / profile.hostLines().values().stream()
                        .mapToDouble(Double::doubleValue)
                        .sum();
        nests(profile).forEach((loop, seconds) -> {
            boolean directed = loop.isForDevice()
                    || profile.sources().file(loop.position().file()).statements().stream()
                            .anyMatch(other ->
                                    !other.isLoop() && loop.line() <= other.line() && other.line() <= loop.end());
            if (!directed && seconds >= LEAST_SECONDS && seconds * stretch >= LEAST_SHARE * useful) {
                found.add(new Advice(
                        loop.position(),
                        "this loop has no directive, and took " + Figures.time(seconds) + " on the host",
                        "put this before line " + loop.line() + ", and `accrun explain` tells whether it is parallel",
                        "#pragma acc kernels",
                        seconds));
            }
        });
        return found;
    }
}
