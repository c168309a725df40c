package org.accrun.tools.profile;

import java.util.List;
import java.util.Map;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.source.Sources;

/** The profile of a run that never was. */
public final class MadeUpRun {
    private MadeUpRun() {}

    /** It took a second to load, and then ran host code for so many {@code seconds}, some of them at these lines. */
    public static Profile onHost(Sources sources, double seconds, Map<Position, Double> lines) {
        return new Profile(
                sources,
                1,
                seconds,
                0,
                0,
                0,
                0,
                List.of(),
                List.of(),
                List.of(),
                lines,
                List.of(),
                Map.of(),
                new Timeline(false));
    }
}
