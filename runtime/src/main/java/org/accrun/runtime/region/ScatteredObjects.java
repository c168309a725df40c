package org.accrun.runtime.region;

import java.util.List;
import java.util.Set;
import org.accrun.compiler.analysis.Shape;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.runtime.data.DataErrors;
import org.accrun.runtime.data.Mapping;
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

        Extent reach = Reach.possible(use, context.variables());
        Mapping part = reach == null ? null : partOf(reach, context);
        if (reach == null || part == null) {
            return false;
        }
        // Otherwise it is one array, whose section ends before the subscripts may.
        return !use.members.equals(Set.of(part.section().name()))
                || context.memory().present().host().beside(part, reach) != null;
    }

    /** Stops the run if a pointer that the kernel loads or stores leads to an object, and to a member of it that is absent. */
    static void requireMembers(long pointer, Shape shape, List<Mapping> parts, Extent storage, RegionContext context) {
        boolean members =
                parts.stream().anyMatch(part -> Notation.isMember(part.section().name()));
        for (Shape.Field field : shape.fields()) {
            long address = pointer + field.offset().phase();
            if ((members
                            || (field.offset().period() == 0
                                    && parts.getFirst().section().base() == pointer
                                    && parts.getFirst().section().bytes()
                                            == parts.getFirst().section().elementBytes()))
                    && storage.contains(address, address + 1)
                    && parts.stream().noneMatch(part -> part.contains(address, address + 1))) {
                Section there = parts.getFirst().section();
                throw DataErrors.withNote(
                        Diagnostic.error(
                                        Reach.position(
                                                field.access(), context.region().position()),
                                        "a pointer leads here to an object of which only " + there
                                                + " is on the device; map the whole object, with its own type")
                                .about(there.name()),
                        there,
                        "mapped here");
            }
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
                        || Notation.isMember(mapping.section().name()));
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
