package org.accrun.runtime.region;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.MappingIndex;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;

/**
 * Serves a kernel that uses an object of which only some members are present, as when each member's constructor has put
 * it there. The kernel gets a copy of its own, with the device's values where there are any and else the host's.
 */
final class MixedObjects {
    /** What is larger holds arrays, which the program has mapped as it sees fit. */
    private static final long MAX_BYTES = 4096;

    private final List<Mapping> copies = new ArrayList<>();

    /** Answers the use if it is of such an object. */
    boolean answer(PointerUse use, RegionContext context) {
        if (!use.bounded || use.high - use.low > MAX_BYTES) {
            return false;
        }
        Extent reach = new Extent(Reach.low(use), Reach.high(use));
        MappingIndex present = context.memory().present().host();
        Mapping member = present.overlapping(reach.start(), reach.end());
        if (member == null || member.contains(reach.start(), reach.end()) || !isWhole(member.section())) {
            return false;
        }
        String name = context.variables().objectAt(use.pointer);
        if (name == null) {
            return false;
        }
        String cause = "some members of " + name + " are present and others are not";
        String remedy = "copyin(" + (name.equals("this") ? "this[0:1]" : name) + ") before its members are mapped";
        if (use.written || use.leadsToPointers) {
            throw Failure.program(Diagnostic.error(context.region().position(), cause + "; add " + remedy)
                    .about(name));
        }
        context.program()
                .messages()
                .beyondSpecification(
                        context.region().position(),
                        name,
                        cause + "; accrun copies those, but other compilers need " + remedy);
        context.spoilRecording();
        context.memory().queues().settleHost(reach.start(), reach.end());
        Mapping copy = context.copy(context.section(name, reach, use.pointer, 0), true);
        copies.add(copy);
        overlay(copy, reach, context);
        Reach.answer(use, copy, copy.shift());
        return true;
    }

    /** An access that leaves a section of an array is a mistake, and is reported as one. */
    private static boolean isWhole(Section section) {
        return section.elementBytes() == 0 || section.elementBytes() == section.bytes();
    }

    private static void overlay(Mapping copy, Extent part, RegionContext context) {
        Mapping member =
                part.isEmpty() ? null : context.memory().present().host().overlapping(part.start(), part.end());
        if (member != null) {
            Extent both = part.within(new Extent(member.start(), member.end()));
            context.memory().queues().use(member, context.queue());
            context.queue()
                    .submit()
                    .copyWithin(both.start() + copy.shift(), both.start() + member.shift(), both.bytes());
            overlay(copy, new Extent(part.start(), both.start()), context);
            overlay(copy, new Extent(both.end(), part.end()), context);
        }
    }

    /** Called once the kernel that used them is queued. */
    void free(RegionContext context) {
        while (!copies.isEmpty()) {
            context.memory().free(copies.removeLast(), context.queue());
        }
    }
}
