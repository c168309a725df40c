package org.accrun.tools.check;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Marking;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.tools.source.Figures;

/** The races of one launch. They are told at its end, when it is known whether a line only reads what others write. */
final class Races {
    private record Race(AccessSite later, AccessSite earlier, Element element, Position loop) {
        boolean bothWrite() {
            return later.writes && earlier.writes;
        }
    }

    private final InOrder region;
    private final Map<String, Race> byArray = new LinkedHashMap<>();
    private final Set<Long> pairs = new HashSet<>();
    private final Set<String> updated = new HashSet<>();

    Races(InOrder region) {
        this.region = region;
    }

    void found(AccessSite site, long address, AccessSite earlier, Position loop) {
        if (pairs.add((long) site.id << 32 | earlier.id)) {
            Race race = new Race(site, earlier, region.element(site, address, site.origin), loop);
            byArray.merge(
                    loop + " " + site.name(),
                    race,
                    (first, next) -> !first.bothWrite() && next.bothWrite() ? next : first);
            if (!race.bothWrite() && site.position.line() == earlier.position.line()) {
                updated.add(site.name());
            }
        }
    }

    /** Reports the scalars that a loop which is called independent passes from one iteration to the next. */
    static void inVariables(Parallelism parallelism, Findings findings) {
        for (Nest.Member member : parallelism.nest().loops()) {
            if (member.marking() == Marking.INDEPENDENT
                    && member.loop() instanceof Stmt.For loop
                    && parallelism.isReached(loop)
                    && parallelism.scope(loop).maxTrips() > 1) {
                Position position = loop.source().position().inUserCode();
                parallelism.nest().scalars(loop).recurrences().stream()
                        .map(Var::name)
                        .filter(name -> !name.isEmpty())
                        .forEach(
                                name -> findings.report(
                                        "race",
                                        position,
                                        name,
                                        () -> List.of(
                                                Diagnostic.error(
                                                        position,
                                                        "a race: each iteration reads `" + name
                                                                + "` as the one before it left it; compute it from the index, or mark the loop `seq`"))));
            }
        }
    }

    /** Returns whether there were any. */
    boolean report(Findings findings) {
        for (Race race : byArray.values()) {
            Position position = race.later().position;
            String name = race.later().name();
            findings.report(
                    "race",
                    position,
                    name,
                    () -> List.of(
                            Diagnostic.error(position, "a race: " + describe(race)),
                            Diagnostic.note(
                                    race.loop(),
                                    "the directive of this loop promises that its iterations are independent")));
        }
        return !byArray.isEmpty();
    }

    private String describe(Race race) {
        AccessSite later = race.later();
        String name = "`" + later.name() + "`";
        String other = race.earlier().position.line() == later.position.line()
                ? ""
                : " at " + Figures.line(race.earlier().position, later.position);
        if (!race.bothWrite()) {
            return "one iteration " + (later.writes ? "writes " : "reads ")
                    + race.element().words() + ", which another "
                    + (later.writes ? "reads" : "writes") + other
                    + "; write the new values to a second array, or mark the loop `seq`";
        }
        return "two iterations write the same element of " + name
                + (race.element().exact() ? ", " + race.element().words() : "")
                + (other.isEmpty() ? "" : ", here and" + other) + "; "
                + (updated.contains(later.name())
                        ? "put `#pragma acc atomic` before this line, or name " + name + " in a `reduction` clause"
                        : "add `private(" + later.name()
                                + ")` to the loop if it is scratch space, or use `#pragma acc atomic`");
    }
}
