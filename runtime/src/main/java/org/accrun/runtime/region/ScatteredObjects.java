package org.accrun.runtime.region;

import java.util.Set;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.data.DataActions;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.MappingIndex;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/**
 * Objects whose members were mapped one by one, as by {@code copyin(g.a) copyout(g.b)} or by each member's constructor.
 * The members do not lie on the device as they do on the host, so a kernel needs a pointer for each.
 */
final class ScatteredObjects {
    private ScatteredObjects() {}

    /** Whether the use is of such an object. */
    static boolean isScattered(PointerUse use, RegionContext context) {
        if (context.isShared() || Reach.isEmpty(use)) {
            return false;
        }
        Extent reach = reach(use, context);
        Mapping part = reach == null ? null : partOf(reach, context);
        if (reach == null || part == null) {
            return false;
        }
        // Otherwise it is one array, whose section ends before the subscripts may.
        return !use.members.equals(Set.of(part.section().name())) || beside(part, reach, context) != null;
    }

    /** Tells the user if the kernel, which gets the one section, may mean another of the same array too. */
    static void warnOfSections(PointerUse use, Mapping given, RegionContext context) {
        if (given.contains(Reach.low(use), Reach.high(use))
                || !(reach(use, context) instanceof Extent reach)
                || !(beside(given, reach, context) instanceof Mapping other)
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

    /** Stops the run if the kernel hands such an object on whole, to code that finds the members by itself. */
    static void refuseWhole(PointerUse use, RegionContext context) {
        RegionVariables variables = context.variables();
        int object = use.bounded || !use.leadsToPointers ? -1 : variables.objectHolding(use.pointer);
        if (object >= 0
                && variables.address(object) == use.pointer
                && partOf(variables.extent(object), context) != null) {
            String name = variables.use(object).variable().name();
            throw Failure.program(Diagnostic.error(context.region().position(), cause(name) + "; add " + remedy(name))
                    .about(name));
        }
    }

    /** A pointer in data cannot tell whether it means a struct or the first member, and is taken to mean the member. */
    static void warnOfPointer(long pointer, Mapping target, String holder, RegionContext context) {
        String member = target.section().name();
        if (isMember(member)
                && context.variables().storageOf(pointer) instanceof Extent object
                && object.start() == pointer
                && beside(target, object, context) != null) {
            context.program()
                    .messages()
                    .beyondSpecification(
                            context.region().position(),
                            holder,
                            holder + " holds a pointer that leads to " + member
                                    + " alone, since the members of its struct are mapped one by one; map the struct whole");
        }
    }

    /** Tells of an absent member that is about to be copied, and returns whether the address is that of one. */
    static boolean admitMember(long address, RegionContext context) {
        RegionVariables variables = context.variables();
        int object = variables.objectHolding(address);
        if (object < 0 || partOf(variables.extent(object), context) == null) {
            return false;
        }
        String name = variables.use(object).variable().name();
        context.program()
                .messages()
                .beyondSpecification(
                        context.region().position(),
                        name,
                        cause(name) + "; accrun copies those, but other compilers need " + remedy(name));
        return true;
    }

    /** A struct's first member has the struct's address, so a pointer to the struct seems to be one to that member's section. */
    static boolean isOtherMember(PointerUse use, Mapping mapping, RegionContext context) {
        boolean apart = Reach.high(use) <= mapping.start() || Reach.low(use) >= mapping.end();
        return apart
                && !mapping.section().name().equals(Reach.name(use))
                && (context.variables().impliesCopy(use.pointer)
                        || isMember(mapping.section().name()));
    }

    private static boolean isMember(String name) {
        return name.contains(".") || name.contains("->");
    }

    /** What the use may touch, as far as its subscripts or its allocation tell. */
    private static @Nullable Extent reach(PointerUse use, RegionContext context) {
        Extent possible = new Extent(Reach.low(use), Reach.high(use));
        Extent storage = context.variables().storageOf(Reach.anchor(use));
        return storage != null ? possible.within(storage) : use.bounded ? possible : null;
    }

    /** Another mapping among the addresses. */
    private static @Nullable Mapping beside(Mapping mapping, Extent whole, RegionContext context) {
        MappingIndex present = context.memory().present().host();
        Mapping before = whole.start() < mapping.start() ? present.overlapping(whole.start(), mapping.start()) : null;
        return before != null || whole.end() <= mapping.end()
                ? before
                : present.overlapping(mapping.end(), whole.end());
    }

    /** A mapping that holds some of the addresses, but not all. */
    private static @Nullable Mapping partOf(Extent whole, RegionContext context) {
        Mapping part = context.memory().present().host().overlapping(whole.start(), whole.end());
        return part == null || part.contains(whole.start(), whole.end()) ? null : part;
    }

    private static String cause(String object) {
        return "some members of " + object + " are present and others are not";
    }

    private static String remedy(String object) {
        return "copyin(" + (object.equals("this") ? "this[0:1]" : object) + ") before its members are mapped";
    }
}
