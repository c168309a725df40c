package org.accrun.runtime.region;

import java.util.List;
import java.util.Objects;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.data.DataErrors;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.MappingIndex;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.Ranges;
import org.jspecify.annotations.Nullable;

/** Finds the present sections that a pointer leads to. */
final class Sections {
    private Sections() {}

    /**
     * All that the use may touch, in ascending order and as far apart on the device as on the host. The list is empty if
     * the data is absent.
     */
    static List<Mapping> of(PointerUse use, RegionContext context) {
        MappingIndex present = context.memory().present().host();
        if (present.isEmpty()) {
            return List.of();
        }
        if (use.bounded
                && present.containing(Reach.low(use)) instanceof Mapping whole
                && Reach.high(use) <= whole.end()) {
            return List.of(whole);
        }
        Mapping meant = meant(use, present, context);
        if (meant == null) {
            return List.of();
        }
        // The section may be the only sign of which allocation is meant.
        Extent storage = context.variables().storageOf(meant.start());
        Extent reach = new Extent(Reach.low(use), Reach.high(use));
        List<Mapping> parts = storage != null || use.bounded
                ? within(storage == null ? reach : reach.within(storage), present)
                : List.of();
        parts = storage != null
                ? parts
                : parts.stream()
                        .filter(part -> part.equals(meant)
                                || part.section().base() == meant.section().base()
                                || Reach.isCertain(use))
                        .toList();
        if (!parts.contains(meant)) {
            return List.of(meant);
        }
        return join(parts, context) ? parts : alone(meant, parts, use, context);
    }

    /** The sections among host addresses that a loaded pointer may lead to, as far apart as on the host. */
    static List<Mapping> joined(Extent reach, String holder, RegionContext context) {
        List<Mapping> parts = within(reach, context.memory().present().host());
        if (parts.size() > 1 && !context.memory().spans().join(parts, context.queue())) {
            throw Failure.program(Diagnostic.error(
                            context.region().position(),
                            "a pointer in " + holder + " may lead to any of " + parts.size()
                                    + " sections of one allocation, and the device has no room for them all in one piece; attach it to the one that it means")
                    .about(holder));
        }
        return parts;
    }

    private static List<Mapping> within(Extent extent, MappingIndex present) {
        return present.within(extent.start(), extent.end());
    }

    private static boolean join(List<Mapping> parts, RegionContext context) {
        return parts.size() == 1 || context.memory().spans().join(parts, context.queue());
    }

    /** The slices of an array that is larger than the device are used one at a time, and the construct says which. */
    private static List<Mapping> alone(Mapping meant, List<Mapping> parts, PointerUse use, RegionContext context) {
        if (!use.bounded && meant.equals(context.clauses().through(use.pointer))) {
            return List.of(meant);
        }
        Section span =
                meant.section().from(parts.getFirst().start(), parts.getLast().end());
        throw DataErrors.withNote(
                error(
                        use,
                        context,
                        AbsentData.arrayName(use, context.variables()) + " may lead to any of " + parts.size()
                                + " sections, and the device has no room for " + span
                                + ", which holds them all; give each section a pointer of its own"),
                meant.section(),
                "mapped here");
    }

    /** The section that the program must mean, though it may not hold all that the use touches. */
    private static @Nullable Mapping meant(PointerUse use, MappingIndex present, RegionContext context) {
        Mapping mapping = nearest(use, present, context);
        if (mapping == null) {
            requireAbsent(use, context);
            return null;
        }
        // What lies wholly outside is another member, or belongs to a class that derives from the one that was mapped.
        boolean apart = Reach.high(use) <= mapping.start() || Reach.low(use) >= mapping.end();
        return apart && (!Reach.isCertain(use) || ScatteredObjects.isOtherMember(use, mapping, context))
                ? null
                : mapping;
    }

    private static @Nullable Mapping nearest(PointerUse use, MappingIndex present, RegionContext context) {
        Mapping mapping =
                Reach.isCertain(use) ? present.overlapping(Reach.certainLow(use), Reach.certainHigh(use)) : null;
        Extent possible = Reach.possible(use, context.variables());
        Mapping named = mapping == null ? context.clauses().through(use.pointer) : mapping;
        mapping = named == null ? present.through(use.pointer) : named;
        if (Reach.isCertain(use)) {
            return mapping;
        }
        if (mapping != null
                && (named != null || mapping.section().base() == use.pointer)
                && Reach.low(use) < mapping.end()
                && mapping.start() < Reach.high(use)) {
            return mapping;
        }
        if (use.bounded && possible != null && possible.contains(Reach.low(use), Reach.high(use))) {
            Mapping middle = present.containing(Reach.low(use) / 2 + Reach.high(use) / 2);
            return middle != null
                    ? middle
                    : mapping == null
                            ? null
                            : Objects.requireNonNullElse(
                                    present.overlapping(possible.start(), possible.end()), mapping);
        }
        // The pointer of an array that is counted from 1 lies just before it.
        Mapping next = present.containing(Reach.anchor(use) + use.lowest.elementBytes());
        return next == null ? mapping : next;
    }

    /** Stops the run if data that seems absent may as well lie in a present part of its allocation. */
    private static void requireAbsent(PointerUse use, RegionContext context) {
        if (Reach.isCertain(use)
                || context.variables().hasClause(Clause.NO_CREATE, use.pointer)
                || context.variables().objectHolding(use.pointer) >= 0
                || !(Reach.possible(use, context.variables()) instanceof Extent reach)
                || !(context.memory().present().host().overlapping(reach.start(), reach.end()) instanceof Mapping part)
                || Notation.isMember(part.section().name())) {
            return;
        }
        String name = AbsentData.arrayName(use, context.variables());
        throw DataErrors.withNote(
                error(
                        use,
                        context,
                        name + " points into an allocation of which only " + part.section()
                                + " is on the device, and its subscripts do not tell which part it means; name that part in a clause, as in copy("
                                + name + "[first:length])"),
                part.section(),
                "mapped here");
    }

    /** Stops the run if the use certainly touches a byte that lies in none of the sections. */
    static void requireInside(PointerUse use, List<Mapping> parts, long shift, RegionContext context) {
        Position construct = context.region().position();
        if (parts.size() == 1) {
            Reach.requireInside(use, parts.getFirst().section(), shift, construct);
            return;
        }
        Ranges present = new Ranges();
        parts.forEach(part -> present.add(part.start(), part.end()));
        for (Footprint.Run run : use.runs.get()) {
            for (Extent gap : present.gaps(use.pointer + run.low(), use.pointer + run.high())) {
                Mapping near = parts.reversed().stream()
                        .filter(part -> part.start() < gap.start())
                        .findFirst()
                        .orElse(parts.getFirst());
                throw Reach.outside(use, run.access(), gap, near.section(), 0, construct);
            }
        }
    }

    private static Diagnostic error(PointerUse use, RegionContext context, String message) {
        return Diagnostic.error(Reach.position(use.lowest, context.region().position()), message)
                .about(AbsentData.arrayName(use, context.variables()));
    }
}
