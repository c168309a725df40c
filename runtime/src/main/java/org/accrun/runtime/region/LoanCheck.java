package org.accrun.runtime.region;

import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Access;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.Loans;
import org.accrun.runtime.memory.ReadablePages;

/** Keeps a kernel inside the memory that a caller has lent, where a stray access would take the caller down too. */
final class LoanCheck {
    private LoanCheck() {}

    static void check(PointerUse use, RegionContext context) {
        Loans loans = context.program().allocations().loans();
        if (!loans.areMade() || Reach.isEmpty(use)) {
            return;
        }
        // A pointer may lie outside its array, as that of one counted from 1 does, so the accesses go first.
        long address = Reach.anchor(use);
        if (loans.containing(address) == null && loans.containing(use.pointer) != null) {
            address = use.pointer;
        }
        Extent lent = loans.containing(address);

        if (lent != null) {
            requireInside(use, lent, context);
        } else if (loans.isInStandIn(address)) {
            throw error(
                    use,
                    use.lowest,
                    Reach.name(use) + " points into a Java array that this call was not given;"
                            + " pass it again, or use a MemorySegment for memory that C keeps a pointer to",
                    context);
        } else if (Reach.isCertain(use) && address >= 0 && address < ReadablePages.PAGE) {
            throw error(
                    use,
                    use.lowest,
                    Reach.name(use) + " is " + Reach.verb(use) + " here, but the pointer is null",
                    context);
        }
    }

    private static void requireInside(PointerUse use, Extent lent, RegionContext context) {
        if (!Reach.isCertain(use) || lent.contains(Reach.certainLow(use), Reach.certainHigh(use))) {
            return;
        }
        boolean above = Reach.certainHigh(use) > lent.end();
        Access access = above ? use.highest : use.lowest;
        long element = Math.max(1, access.elementBytes());
        long index = Math.floorDiv(above ? use.certainHigh - 1 : use.certainLow, element);
        throw error(
                use,
                access,
                Reach.name(use) + "[" + index + "] is " + Reach.verb(use) + " here, but the caller passed only "
                        + context.section(Reach.name(use), lent, use.pointer, element),
                context);
    }

    private static Failure error(PointerUse use, Access access, String message, RegionContext context) {
        return Failure.program(
                Diagnostic.error(Reach.position(access, context.region().position()), message)
                        .about(Reach.name(use)));
    }
}
