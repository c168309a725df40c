package org.accrun.runtime.region;

import java.util.Set;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.data.Mapping;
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
        Extent reach = Reach.possible(use, context.variables());
        Mapping part = reach == null ? null : partOf(reach, context);
        if (reach == null || part == null) {
            return false;
        }
        // Otherwise it is one array, whose section ends before the subscripts may.
        return !use.members.equals(Set.of(part.section().name()))
                || context.memory().present().host().beside(part, reach) != null;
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
                && context.memory().present().host().beside(target, object) != null) {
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

    static boolean isMember(String name) {
        return name.contains(".") || name.contains("->");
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
