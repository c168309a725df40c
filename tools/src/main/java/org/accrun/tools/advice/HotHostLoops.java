package org.accrun.tools.advice;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Statement;

/** Loops that take much of the run and have no directive. */
public final class HotHostLoops {
    /** Sampling tells little of a shorter time. */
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
        nests(profile).forEach((loop, seconds) -> {
            if (seconds >= LEAST_SECONDS && !loop.isForDevice()) {
                SourceFile file = profile.sources().file(loop.position().file());
                Offloadable code = new Offloadable(profile.sources(), HostText.of(file, loop));
                if (!code.hasDirectives()) {
                    found.add(advice(loop, seconds, code.obstacle(), profile));
                }
            }
        });
        return found;
    }

    private static Advice advice(Statement loop, double seconds, Optional<String> obstacle, Profile profile) {
        String problem = "this loop has no directive, and took " + Figures.time(seconds) + " on the host";
        if (obstacle.isPresent()) {
            return new Advice(
                    loop.position(), problem, "it cannot be a region while it " + obstacle.get(), "", seconds);
        }
        if (profile.keepsDataOnDevice()) {
            return new Advice(
                    loop.position(),
                    problem,
                    "as a region it would use the device's copy of any array that is present, so move the updates with it, and run `--check`",
                    "",
                    seconds);
        }
        return new Advice(
                loop.position(),
                problem,
                "put this before line " + loop.line() + ", and `accrun explain` tells whether it is parallel",
                "#pragma acc kernels",
                seconds);
    }
}
