package org.accrun.runtime.region;

import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Notation;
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
    /** How far before its array a pointer is looked for, where the subscripts depend on data. */
    private static final long MOST_BYTES_BEFORE = 256;

    private AbsentData() {}

    /** The host memory to copy, or null if the pointer does not lead into the host's memory. */
    static @Nullable Place locate(PointerUse use, RegionContext context) {
        RegionVariables variables = context.variables();
        long anchor = Reach.anchor(use);
        int variable = variable(use, variables);
        Extent storage = variables.storageOf(anchor);
        Extent possible = new Extent(Reach.low(use), Reach.high(use));
        Extent certain = Reach.isCertain(use)
                ? new Extent(Reach.certainLow(use), Reach.certainHigh(use))
                : new Extent(anchor, anchor + 1);
        if (storage == null
                && !Reach.isCertain(use)
                && following(anchor, context) instanceof Extent next
                && !possible.within(next).isEmpty()) {
            storage = next;
            // The pointer of an array that is counted from 1 lies just before its allocation.
            anchor = storage.start();
            certain = new Extent(anchor, anchor + 1);
        }
        boolean member = ScatteredObjects.admitMember(anchor, context);
        Extent extent = storage == null ? possible : possible.within(storage);
        if (variable >= 0 && variable == use.variable) {
            extent = possible.within(variables.extent(variable));
        }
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
        String name = arrayName(use, variables);
        Section section = variable >= 0
                ? context.section(variables.use(variable).variable().name(), extent, variables.address(variable), 0)
                : context.section(
                        name,
                        extent,
                        use.pointer,
                        name.equals(Reach.name(use)) ? use.lowest.elementBytes() : use.lowest.pointeeBytes());
        if (!member && !context.program().allocations().isManaged(anchor)) {
            admit(use, section, variable, context);
        }
        Place place = new Place(section, storage == null ? extent : storage, null);
        place.guessed = !known && extent.bytes() > certain.bytes();
        return place;
    }

    /** The allocation just after an address that lies in none, or near the end of one. An array need not be counted from 0. */
    static @Nullable Extent following(long address, RegionContext context) {
        Extent own = context.variables().storageOf(address);
        for (long next = own == null ? address + 1 : own.end();
                next <= address + MOST_BYTES_BEFORE;
                next = (next | 7) + 1) {
            if (context.program().allocations().containing(next) instanceof Extent block) {
                return block;
            }
        }
        return own == null ? context.variables().storageOf(address + Long.BYTES) : null;
    }

    /** The variable that the use is of, by its declaration or else by its address. */
    private static int variable(PointerUse use, RegionVariables variables) {
        if (use.variable >= 0 && variables.kind(use.variable) != HostVariable.Kind.VALUE) {
            return use.variable;
        }
        int variable = variables.containing(Reach.anchor(use));
        return variable >= 0 && variables.kind(variable) != HostVariable.Kind.SCALAR && variables.isShared(variable)
                ? variable
                : -1;
    }

    /**
     * An access to {@code p[i].x} is named {@code p.x}, or {@code q->x} if it goes through a copy, or {@code x} in a member
     * function. A clause must name {@code p}.
     */
    static String arrayName(PointerUse use, RegionVariables variables) {
        String name = Reach.name(use);
        if (owner(use, variables) instanceof HostVariable pointer) {
            return pointer.name();
        }
        return variables.holder(use.pointer) instanceof HostVariable pointer
                        && (name.startsWith(pointer.name() + ".") || name.contains("->"))
                ? pointer.name()
                : name;
    }

    /** The pointer to the object whose member the use names alone. */
    private static @Nullable HostVariable owner(PointerUse use, RegionVariables variables) {
        String name = Reach.name(use);
        if (Notation.isMember(name) || variables.hasName(name) || use.variable >= 0) {
            return null;
        }
        HostVariable pointer = variables.holder(use.pointer);
        return pointer == null
                        && variables.storageOf(use.pointer) instanceof Extent object
                        && use.lowest.position().inlinedAt() != null
                ? variables.holder(object.start())
                : pointer;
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
            boolean rows = variables.holder(use.pointer) instanceof HostVariable pointer && pointer.hasDimensions();
            // What a reference in a struct leads to looks like an array of one element.
            boolean mayBeScalar = Notation.isMember(section.name()) && section.bytes() == section.elementBytes();
            String clause = owner(use, variables) != null
                            && (!use.members.isEmpty() || variables.holder(use.pointer) == null)
                    ? "a clause for all that " + section.name() + " points to"
                    : mayBeScalar
                            ? "a clause for it"
                            : (use.written ? "copy(" : "copyin(")
                                    + (rows ? notation(context).leading(section.name(), "rows") : section) + ")";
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
                        + (use.written ? "copy(" : "copyin(")
                        + notation(context).leading(name, "n") + ") to the construct");
    }

    private static Notation notation(RegionContext context) {
        return Notation.of(context.region().position());
    }

    private static Failure error(PointerUse use, RegionContext context, String message) {
        return Failure.program(
                Diagnostic.error(Reach.position(use.lowest, context.region().position()), message)
                        .about(Reach.name(use)));
    }
}
