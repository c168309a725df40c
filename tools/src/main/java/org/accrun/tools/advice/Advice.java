package org.accrun.tools.advice;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.explain.ScatteredAccess;
import org.accrun.tools.profile.NestProfile;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.source.Figures;

/**
 * A change that would save time.
 *
 * @param paste a line to put in the source, or empty
 * @param seconds roughly how much time is at stake
 */
public record Advice(Position position, String problem, String remedy, String paste, double seconds) {
    /** Fortran has no braces, so a construct there needs a second directive. */
    public Advice {
        if (Notation.of(position) == Notation.FORTRAN && paste.startsWith("#")) {
            paste = Notation.FORTRAN.respell(paste);
            remedy = Notation.FORTRAN.respell(remedy) + ", with `!$acc end " + paste.split(" ", -1)[1]
                    + "` after the loop";
        }
    }

    private static final int ALWAYS_SHOWN = 5;

    /** The advice for a run, the weightiest first. A long list ends where less than 1% of the run is at stake. */
    public static List<Advice> of(Profile profile) {
        List<Advice> all = Stream.of(
                        RepeatedCopies.find(profile),
                        HotHostLoops.find(profile),
                        SmallRegions.find(profile),
                        uncoalesced(profile))
                .flatMap(List::stream)
                .sorted(Comparator.comparingDouble(Advice::seconds).reversed())
                .toList();
        long weighty = all.stream()
                .filter(advice -> advice.seconds() >= profile.running() / 100)
                .count();
        return all.stream().limit(Math.max(ALWAYS_SHOWN, weighty)).toList();
    }

    private static List<Advice> uncoalesced(Profile profile) {
        Map<String, Advice> found = new LinkedHashMap<>();
        for (NestProfile nest : profile.nests()) {
            List<ScatteredAccess> accesses = ScatteredAccess.find(nest.parallelism(), nest.schedule());
            for (ScatteredAccess access : accesses) {
                Position position = access.position().line() > 0 ? access.position() : nest.position;
                found.putIfAbsent(
                        Figures.place(position) + access.access().name(),
                        new Advice(
                                position, access.problem(), access.remedy(), "", nest.seconds() / 2 / accesses.size()));
            }
        }
        return List.copyOf(found.values());
    }

    public Diagnostic diagnostic() {
        return Diagnostic.note(position, problem + "; " + remedy + (paste.isEmpty() ? "" : ":\n" + paste));
    }
}
