package org.accrun.runtime.region;

import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.runtime.data.DataActions;
import org.accrun.runtime.data.DataErrors;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.MappingIndex;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/** Chooses the present section for a pointer whose subscripts do not single one out. A kernel reaches only one through it. */
final class SectionChoice {
    private SectionChoice() {}

    /** The section that the program must mean, though it may not hold all that the use touches; null if the data is absent. */
    static @Nullable Mapping of(PointerUse use, RegionContext context) {
        MappingIndex present = context.memory().present().host();
        Mapping mapping = present.isEmpty() ? null : nearest(use, present, context);
        return mapping == null || ScatteredObjects.isOtherMember(use, mapping, context) ? null : mapping;
    }

    private static @Nullable Mapping nearest(PointerUse use, MappingIndex present, RegionContext context) {
        Mapping mapping =
                Reach.isCertain(use) ? present.overlapping(Reach.certainLow(use), Reach.certainHigh(use)) : null;
        DataActions clauses = context.clauses();
        mapping = mapping == null && clauses != null ? clauses.through(use.pointer) : mapping;
        if (mapping != null) {
            return mapping;
        }
        mapping = present.through(use.pointer);
        if (Reach.isCertain(use) || (mapping != null && mapping.section().base() == use.pointer)) {
            return mapping;
        }
        Extent storage = context.variables().storageOf(Reach.anchor(use));
        if (use.bounded && (storage == null || storage.contains(Reach.low(use), Reach.high(use)))) {
            Mapping middle = present.containing(Reach.low(use) / 2 + Reach.high(use) / 2);
            return middle == null ? mapping : middle;
        }
        // The pointer of an array that is counted from 1 lies just before it.
        Mapping next = present.containing(Reach.anchor(use) + use.lowest.elementBytes());
        return next == null ? mapping : next;
    }

    /** Stops the run if data that seems absent may as well lie in a present part of its allocation. */
    static void requireAbsent(PointerUse use, RegionContext context) {
        if (Reach.isCertain(use)
                || context.variables().hasClause(Clause.NO_CREATE, use.pointer)
                || context.variables().objectHolding(use.pointer) >= 0
                || !(Reach.possible(use, context.variables()) instanceof Extent reach)
                || !(context.memory().present().host().overlapping(reach.start(), reach.end()) instanceof Mapping part)
                || ScatteredObjects.isMember(part.section().name())) {
            return;
        }
        String name = AbsentData.arrayName(use, context.variables());
        throw DataErrors.withNote(
                Diagnostic.error(
                                Reach.position(use.lowest, context.region().position()),
                                name + " points into an allocation of which only " + part.section()
                                        + " is on the device, and its subscripts do not tell which part it means; name that part in a clause, as in copy("
                                        + name + "[first:length])")
                        .about(name),
                part.section(),
                "mapped here");
    }

    /** Tells the user if the kernel, which gets the one section, may mean another of the same array too. */
    static void warnOfOthers(PointerUse use, Mapping given, RegionContext context) {
        if (given.contains(Reach.low(use), Reach.high(use))
                || !(Reach.possible(use, context.variables()) instanceof Extent reach)
                || !(context.memory().present().host().beside(given, reach) instanceof Mapping other)
                || other.section().base() != use.pointer) {
            return;
        }
        DataActions clauses = context.clauses();
        if ((clauses != null && clauses.names(given) && !clauses.names(other))
                || !context.program()
                        .messages()
                        .isFirstAbout(
                                context.region().position(),
                                "sections of " + given.section().name())) {
            return;
        }
        Section both = given.section().from(Math.min(given.start(), other.start()), Math.max(given.end(), other.end()));
        context.program()
                .messages()
                .beyondSpecification(
                        context.region().position(),
                        both.name(),
                        given.section() + " and " + other.section()
                                + " lie apart on the device, and this region reaches only the first; map " + both
                                + " instead, or name the one that it needs with `present`");
    }
}
