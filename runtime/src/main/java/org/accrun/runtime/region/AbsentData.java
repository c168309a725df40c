package org.accrun.runtime.region;

import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.runtime.data.DataErrors;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.ReadablePages;
import org.jspecify.annotations.Nullable;

/** Decides how much to copy for a pointer whose data is not on the device, and tells the user the clause that would have. */
final class AbsentData {
    private AbsentData() {}

    /**
     * Asks for the copy.
     *
     * @return the host memory that will be copied, or null if the pointer does not lead into the host's memory
     */
    static @Nullable Extent request(PointerUse use, RegionContext context, ImplicitData implicit) {
        RegionVariables variables = context.variables();
        long anchor = Reach.anchor(use);
        int variable = variables.containing(anchor);
        Extent storage = variables.storageOf(anchor);
        Extent possible = new Extent(Reach.low(use), Reach.high(use));
        Extent certain = Reach.isCertain(use)
                ? new Extent(Reach.certainLow(use), Reach.certainHigh(use))
                : new Extent(anchor, anchor + 1);
        if (storage == null
                && !Reach.isCertain(use)
                && (storage = variables.storageOf(anchor + Math.max(8, use.lowest.elementBytes()))) != null) {
            // The pointer of an array that is counted from 1 lies just before its allocation.
            anchor = storage.start();
            certain = new Extent(anchor, anchor + 1);
        }
        boolean member = ScatteredObjects.admitMember(anchor, context);
        Extent extent = storage == null ? possible : variable >= 0 && !member ? storage : possible.within(storage);
        boolean known = storage != null && storage.contains(certain.start(), certain.end());
        if (!known) {
            if (!use.bounded && context.program().pages().isReadable(anchor)) {
                throw unknownExtent(use, context);
            }
            extent = context.program().pages().around(anchor, extent.with(certain));
            if (!extent.contains(certain.start(), certain.end())) {
                requireForeign(use, context, !extent.isEmpty());
                return null;
            }
        }
        extent = extent.with(certain).within(context.memory().present().host().gapAround(anchor));
        Section section = variable >= 0
                ? context.section(variables.use(variable).variable().name(), extent, variables.address(variable), 0)
                : context.section(arrayName(use, variables), extent, use.pointer, use.lowest.elementBytes());
        if (!member) {
            admit(use, section, variable, context);
        }
        boolean guessed = !known && extent.bytes() > certain.bytes();
        implicit.need(
                section,
                guessed
                        ? ImplicitData.Care.GUESSED
                        : use.leadsToPointers || use.receivesPointers
                                ? ImplicitData.Care.FOLLOWED
                                : ImplicitData.Care.PLAIN,
                context);
        return extent;
    }

    /** An access to {@code p[i].x} is named {@code p.x}, or {@code q->x} if it goes through a copy. A clause must name {@code p}. */
    static String arrayName(PointerUse use, RegionVariables variables) {
        String name = Reach.name(use);
        return variables.holder(use.pointer) instanceof HostVariable pointer
                        && (name.startsWith(pointer.name() + ".") || name.contains("->"))
                ? pointer.name()
                : name;
    }

    private static void admit(PointerUse use, Section section, int variable, RegionContext context) {
        RegionVariables variables = context.variables();
        boolean aggregate = variable >= 0
                && variables.kind(variable) == HostVariable.Kind.AGGREGATE
                && !variables.use(variable).reduced();
        boolean unnamedTarget = variable < 0 && !variables.impliesCopy(use.pointer);
        if (variables.construct().site().has(Clause.DEFAULT_PRESENT)
                && (aggregate || (unnamedTarget && Reach.isCertain(use)))
                && !variables.hasClause(Clause.NO_CREATE, use.pointer)
                && !variables.hasClause(Clause.REDUCTION, use.pointer)) {
            throw DataErrors.notPresent(section);
        }
        if (unnamedTarget && context.program().messages().isFirstAbout(section.position(), section.name())) {
            // A subscript of a pointer to rows counts rows, where the section counts their elements.
            boolean rows = variables.holder(use.pointer) instanceof HostVariable pointer
                    && pointer.typeName().contains("[");
            String clause = (use.written ? "copy(" : "copyin(") + (rows ? section.name() + "[0:rows]" : section) + ")";
            context.program()
                    .messages()
                    .beyondSpecification(
                            section.position(),
                            section.name(),
                            section.name()
                                    + " has no data clause and is not present; accrun finds its extent, but other compilers need "
                                    + clause);
        }
    }

    /** A pointer that the host cannot read may be a library's device address, or may never be used. */
    private static void requireForeign(PointerUse use, RegionContext context, boolean partlyReadable) {
        boolean isNull = use.pointer >= 0 && use.pointer < ReadablePages.PAGE;
        if (Reach.isCertain(use)
                && (isNull || partlyReadable || context.memory().device().info().kind() != DeviceKind.CUDA)) {
            String cause = isNull
                    ? "the pointer is null"
                    : partlyReadable
                            ? "the subscripts reach far past its memory"
                            : "it points to no memory of the host or the device";
            throw error(use, context, Reach.name(use) + " is " + Reach.verb(use) + " here, but " + cause);
        }
    }

    private static Failure unknownExtent(PointerUse use, RegionContext context) {
        String name = Reach.name(use);
        return error(
                use,
                context,
                name
                        + " is not on the device, and neither its subscripts nor its allocation tell how much to copy; add "
                        + (use.written ? "copy(" : "copyin(") + name + "[0:n]) to the construct");
    }

    private static Failure error(PointerUse use, RegionContext context, String message) {
        return Failure.program(
                Diagnostic.error(Reach.position(use.lowest, context.region().position()), message)
                        .about(Reach.name(use)));
    }
}
