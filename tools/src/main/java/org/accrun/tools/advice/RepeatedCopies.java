package org.accrun.tools.advice;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.data.Sizes;
import org.accrun.runtime.directive.Site;
import org.accrun.tools.profile.CopyProfile;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.Statement;

/** Arrays that a loop copies to the device and back in each iteration. */
final class RepeatedCopies {
    private static final int LEAST_REPEATS = 2;
    private static final int LEAST_BYTES = 128;

    /** The copies of one array in one loop. */
    private static final class Array {
        Placement placement;
        long sectionBytes;
        boolean in;
        boolean out;

        Array(Placement placement) {
            this.placement = placement;
        }
    }

    /** The copies that one {@code data} directive would spare. */
    private static final class Spared {
        final Map<String, Array> arrays = new LinkedHashMap<>();
        final Set<CopyProfile> copies = new HashSet<>();
    }

    private RepeatedCopies() {}

    static List<Advice> find(Profile profile) {
        Map<Statement, Spared> byLoop = new LinkedHashMap<>();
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
            Placement.of(profile.sources(), copy.position, section).forEach(placement -> {
                Spared spared = byLoop.computeIfAbsent(placement.loop(), _ -> new Spared());
                Array array = spared.arrays.computeIfAbsent(placement.name(), _ -> new Array(placement));
                if (section.bytes() > array.sectionBytes) {
                    array.sectionBytes = section.bytes();
                    array.placement = placement;
                }
                array.in |= copy.toDevice;
                array.out |= !copy.toDevice;
                spared.copies.add(copy);
            });
        }
        return byLoop.entrySet().stream()
                .map(entry -> advice(entry.getKey(), entry.getValue()))
                .toList();
    }

    /** Such an array moved at the start, or in the parts that the host used, which a directive would not spare. */
    private static boolean mostlyStays(CopyProfile copy, Section section, Profile profile) {
        return copy.bytes() <= (long) LEAST_REPEATS * section.bytes()
                || profile.saved().stream()
                        .anyMatch(traffic -> traffic.position().equals(copy.position)
                                && traffic.variable().equals(copy.variable)
                                && traffic.spared().bytes() > copy.bytes());
    }

    private static Advice advice(Statement loop, Spared spared) {
        Map<String, List<String>> clauses = new TreeMap<>();
        StringBuilder updates = new StringBuilder();
        // Arrays that change places in the loop all need what one of them does.
        boolean swapped = spared.arrays.values().stream().anyMatch(array -> array.placement.reassigned());
        new TreeMap<>(spared.arrays).forEach((name, array) -> {
            String clause = array.out || (swapped && array.placement.reassigned()) ? "copy" : "copyin";
            clauses.computeIfAbsent(clause, _ -> new ArrayList<>()).add(array.placement.section());
            if (array.placement.hostUse() > 0) {
                updates.append(", with `#pragma acc update` of `" + name + "` where line " + array.placement.hostUse()
                        + " uses it on the host");
            }
        });
        double seconds = spared.copies.stream()
                .mapToDouble(copy -> copy.timing.seconds())
                .sum();
        boolean both = spared.arrays.values().stream().anyMatch(array -> array.in && array.out);
        return new Advice(
                loop.position(),
                "this loop copies "
                        + spared.arrays.keySet().stream().sorted().collect(Collectors.joining("`, `", "`", "`"))
                        + (both ? " back and forth" : " again") + " in each iteration: "
                        + spared.copies.stream()
                                .mapToLong(copy -> copy.timing.count())
                                .sum() + " copies of "
                        + Sizes.inWords(spared.copies.stream()
                                .mapToLong(CopyProfile::bytes)
                                .sum()) + " in all took " + Figures.time(seconds),
                "put this before line " + loop.line() + updates,
                clauses.entrySet().stream()
                        .map(clause -> clause.getKey() + "(" + String.join(", ", clause.getValue()) + ")")
                        .collect(Collectors.joining(" ", "#pragma acc data ", "")),
                seconds);
    }
}
