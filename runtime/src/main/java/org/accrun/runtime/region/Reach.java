package org.accrun.runtime.region;

import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Access;
import org.accrun.runtime.data.DataErrors;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/** The host or device addresses that a use touches. Bounds are cut to the size of an address space, so that they cannot overflow. */
final class Reach {
    private static final long FAR = 1L << 56;

    private Reach() {}

    static long low(PointerUse use) {
        return use.pointer + (use.bounded ? Math.clamp(use.low, -FAR, FAR) : -FAR);
    }

    static long high(PointerUse use) {
        return use.pointer + (use.bounded ? Math.clamp(use.high, -FAR, FAR) : FAR);
    }

    static boolean isEmpty(PointerUse use) {
        return use.bounded && use.low >= use.high;
    }

    static boolean isCertain(PointerUse use) {
        return use.bounded && use.certainLow < use.certainHigh;
    }

    static long certainLow(PointerUse use) {
        return use.pointer + Math.clamp(use.certainLow, -FAR, FAR);
    }

    static long certainHigh(PointerUse use) {
        return use.pointer + Math.clamp(use.certainHigh, -FAR, FAR);
    }

    /** What the use may touch, as far as its subscripts or its allocation tell. */
    static @Nullable Extent possible(PointerUse use, RegionVariables variables) {
        Extent possible = new Extent(low(use), high(use));
        Extent storage = variables.storageOf(anchor(use));
        return storage != null ? possible.within(storage) : use.bounded ? possible : null;
    }

    /** The address that is likeliest to be touched. */
    static long anchor(PointerUse use) {
        if (isCertain(use)) {
            return certainLow(use);
        }
        return isEmpty(use) ? use.pointer : Math.clamp(use.pointer, low(use), Math.max(low(use), high(use) - 1));
    }

    /** The user's name for what is accessed. */
    static String name(PointerUse use) {
        String name = use.lowest.name().isEmpty() ? use.highest.name() : use.lowest.name();
        return name.isEmpty() ? "(unnamed)" : name;
    }

    /** Where the user wrote an access, or else the construct. */
    static Position position(Access access, Position construct) {
        Position position = access.position().inUserCode();
        return position.line() == 0 ? construct : position;
    }

    static String verb(PointerUse use) {
        return !use.written ? "read" : use.read ? "accessed" : "written";
    }

    static void answerUnchanged(PointerUse use, @Nullable Extent block) {
        use.deviceAddress = use.pointer;
        use.blockStart = block == null ? 0 : block.start();
        use.blockEnd = block == null ? Long.MAX_VALUE : block.end();
    }

    /** Stops the run if the use certainly leaves the section, whose addresses plus {@code shift} are the use's. */
    static void requireInside(PointerUse use, Section section, long shift, Position construct) {
        long from = certainLow(use) - shift;
        long to = certainHigh(use) - shift;
        if (!isCertain(use) || (section.start() <= from && to <= section.end())) {
            return;
        }
        throw outside(
                use, to > section.end() ? use.highest : use.lowest, new Extent(from, to), section, shift, construct);
    }

    /** The error for an access whose host addresses reach beyond the section. */
    static Failure outside(
            PointerUse use, Access access, Extent touched, Section section, long shift, Position construct) {
        long from = touched.start();
        long to = touched.end();
        boolean above = to > section.end();
        String name = access.name().isEmpty() ? section.name() : access.name();
        boolean sameArray = name.equals(section.name()) && section.elementBytes() > 0;
        long element = sameArray ? section.elementBytes() : access.elementBytes();
        long offset = (above ? to - 1 : from) - (sameArray ? section.base() : use.pointer - shift);
        String what = sameArray
                ? section.element(above ? to - 1 : from)
                : element == 0 || Notation.of(construct) == Notation.FORTRAN
                        ? name
                        : name + "[" + Math.floorDiv(offset, element) + "]";
        String message = what + " is " + verb(use) + " here, but only " + section + " is on the device";
        Section enough = section.from(Math.min(from, section.start()), Math.max(to, section.end()));
        return DataErrors.withNote(
                Diagnostic.error(position(access, construct), message).about(name),
                section,
                section.elementBytes() == 0 ? "mapped here" : "mapped here; did you mean " + enough + "?");
    }
}
