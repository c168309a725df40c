package org.accrun.tools.advice;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.explain.ScatteredAccess;
import org.accrun.tools.profile.NestProfile;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.source.Figures;

/** Arrays that a GPU's threads cannot access together. Those of one nest are taken to cost half of its time. */
final class Layouts {
    private Layouts() {}

    static List<Advice> find(Profile profile) {
        Map<String, Advice> found = new LinkedHashMap<>();
        for (NestProfile nest : profile.nests()) {
            List<ScatteredAccess> accesses = ScatteredAccess.find(nest.parallelism(), nest.schedule()).stream()
                    .filter(ScatteredAccess::hasRemedy)
                    .toList();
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
}
