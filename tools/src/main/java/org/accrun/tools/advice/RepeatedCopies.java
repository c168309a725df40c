package org.accrun.tools.advice;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.data.Sizes;
import org.accrun.runtime.directive.Site;
import org.accrun.tools.profile.CopyProfile;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.profile.Timing;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.Statement;

/** Arrays that a loop copies to the device and back in each iteration. */
final class RepeatedCopies {
    private static final int LEAST_REPEATS = 2;
    private static final int LEAST_BYTES = 128;

    /** The copies of one array in one loop. */
    private static final class Array {
        final Set<CopyProfile> copies = new HashSet<>();
        Placement placement;
        long sectionBytes;

        /** The host needs what the device leaves in it. */
        boolean out;

        /** The program relies on a copy that undoes what the device wrote. */
        boolean reset;

        Array(Placement placement) {
            this.placement = placement;
        }
    }

    private RepeatedCopies() {}

    static List<Advice> find(Profile profile) {
        Map<Statement, Map<String, Array>> byLoop = new LinkedHashMap<>();
        for (CopyProfile copy : profile.copies()) {
            Section section = copy.repeated().orElse(null);
            // An update is what the user asks for in so many words.
            if (section == null
                    || copy.repeats() < LEAST_REPEATS
                    || section.bytes() < LEAST_BYTES
                    || mostlyStays(copy, section, profile)
                    || copy.directive == null
                    || copy.directive == Site.Kind.UPDATE
                    || copy.variable.contains(" ")) {
                continue;
            }
            for (Placement placement : Placement.of(profile.sources(), copy.position, section)) {
                Array array = byLoop.computeIfAbsent(placement.loop(), _ -> new TreeMap<>())
                        .computeIfAbsent(placement.name(), _ -> new Array(placement));
                if (section.bytes() > array.sectionBytes) {
                    array.sectionBytes = section.bytes();
                    array.placement = placement;
                }
                count(copy, array, profile);
            }
        }
        byLoop.values().forEach(arrays -> arrays.values().removeIf(array -> array.reset));
        return byLoop.entrySet().stream()
                .filter(entry -> !entry.getValue().isEmpty())
                .map(entry -> advice(entry.getKey(), entry.getValue(), profile))
                .toList();
    }

    /** What the copies were does not tell what they must be, since a copy back is put off until the host reads. */
    private static void count(CopyProfile copy, Array array, Profile profile) {
        String clause = profile.sources()
                .file(copy.position.file())
                .directiveAt(copy.position.line())
                .flatMap(directive -> directive.clauseNaming(copy.variable))
                .orElse("");
        boolean onlyIn = clause.endsWith("copyin");
        // A region's own nests tell what it writes. Any nest may be in a data construct.
        boolean written = profile.regions().stream()
                .filter(region -> region.position.line() == copy.position.line()
                        || copy.directive == Site.Kind.DATA
                        || copy.directive == Site.Kind.ENTER_DATA)
                .flatMap(region -> region.nests().stream())
                .anyMatch(nest -> nest.writes(copy.variable));
        boolean fetched =
                profile.copies().stream().anyMatch(other -> !other.toDevice && other.variable.equals(copy.variable));
        array.copies.add(copy);
        array.reset |= onlyIn && written && (copy.directive != Site.Kind.ENTER_DATA || !fetched);
        array.out |= !copy.toDevice || written || (!onlyIn && !clause.isEmpty());
    }

    /** Such an array moved at the start, or in the parts that the host used, which a directive would not spare. */
    private static boolean mostlyStays(CopyProfile copy, Section section, Profile profile) {
        return copy.bytes() <= (long) LEAST_REPEATS * section.bytes()
                || profile.saved().stream()
                        .anyMatch(traffic -> traffic.position().equals(copy.position)
                                && traffic.variable().equals(copy.variable)
                                && traffic.spared().bytes() > copy.bytes());
    }

    private static Advice advice(Statement loop, Map<String, Array> arrays, Profile profile) {
        Set<CopyProfile> copies =
                arrays.values().stream().flatMap(array -> array.copies.stream()).collect(Collectors.toSet());
        Timing timing = Timing.sum(copies.stream().map(CopyProfile::timing).toList());
        boolean both = copies.stream().map(copy -> copy.toDevice).distinct().count() == 2;
        String problem = "this loop copies " + quoted(arrays.keySet()) + (both ? " back and forth" : " again")
                + " in each iteration: " + timing.count() + " copies of "
                + Sizes.inWords(copies.stream().mapToLong(CopyProfile::bytes).sum()) + " in all took "
                + Figures.time(timing.seconds());
        List<String> unknown = arrays.values().stream()
                .flatMap(array -> array.placement.hostUses().unknown.stream())
                .distinct()
                .toList();
        boolean left = HostText.of(profile.sources().file(loop.position().file()), loop)
                .canBeLeft();
        if (left || !unknown.isEmpty()) {
            return new Advice(
                    loop.position(),
                    problem,
                    "a `data` construct around it would spare them, but "
                            + (left
                                    ? "a jump may leave the loop"
                                    : "accrun cannot see whether " + quoted(unknown) + " uses that data on the host"),
                    "",
                    timing.seconds());
        }
        return new Advice(
                loop.position(),
                problem,
                "put this before line " + loop.line() + updates(loop, arrays),
                directive(arrays.values()),
                timing.seconds());
    }

    private static String directive(Collection<Array> arrays) {
        Map<String, List<String>> clauses = new TreeMap<>();
        for (Array array : arrays) {
            // Arrays that change places in the loop all need what one of them does.
            clauses.computeIfAbsent(
                            array.out || array.placement.reassigned() ? "copy" : "copyin", _ -> new ArrayList<>())
                    .add(array.placement.section());
        }
        return clauses.entrySet().stream()
                .map(clause -> clause.getKey() + "(" + String.join(", ", clause.getValue()) + ")")
                .collect(Collectors.joining(" ", "#pragma acc data ", ""));
    }

    private static String updates(Statement loop, Map<String, Array> arrays) {
        List<String> uses = new ArrayList<>();
        arrays.forEach((name, array) -> {
            Set<Position> lines = array.placement.hostUses().lines;
            if (!lines.isEmpty()) {
                uses.add(lines.stream()
                        .map(line -> Figures.line(line, loop.position()))
                        .collect(Collectors.joining(", ", "`" + name + "` at ", "")));
            }
        });
        return uses.isEmpty()
                ? ""
                : ", and where the host uses " + String.join(" and ", uses)
                        + ", put `#pragma acc update self` of those elements before and `update device` after";
    }

    private static String quoted(Collection<String> names) {
        return names.stream().collect(Collectors.joining("`, `", "`", "`"));
    }
}
