package org.accrun.tools.run;

import java.nio.file.Path;
import org.accrun.frontend.files.CacheDirectory;
import org.accrun.runtime.launch.Tuning;
import org.accrun.runtime.selection.Rank;
import org.accrun.runtime.selection.RuntimeOptions;
import org.accrun.tools.check.CheckedPart;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks of a run.
 *
 * @param checked what {@code --check} follows, which may be no launch
 * @param timing regions and transfers are timed, though no report is written
 * @param report like {@code html} and {@code trace}, the name of a file, or empty
 */
public record Settings(
        RuntimeOptions runtime,
        CheckedPart checked,
        boolean profile,
        boolean timing,
        String report,
        String html,
        String trace) {
    public static Path kernelCache() {
        return CacheDirectory.path().resolve("kernels");
    }

    public static Tuning tuning(Tuning.Mode mode) {
        return new Tuning(mode, CacheDirectory.path().resolve("schedules"));
    }

    /** Timing slows small launches down, so it is done only for those who will see the times. */
    public boolean timesKernels() {
        return timing || !report.isEmpty();
    }

    public boolean checks() {
        return checked.launches() > 0;
    }

    public boolean profiles() {
        return profile || !html.isEmpty() || !trace.isEmpty();
    }

    /** Finds a wrong path before a long run. Each rank of an MPI job writes a file of its own. */
    @Nullable
    ReportFile reserve(String what, String name, String example) {
        return ReportFile.reserve(what, Rank.of(runtime.environment()).own(name), example);
    }
}
