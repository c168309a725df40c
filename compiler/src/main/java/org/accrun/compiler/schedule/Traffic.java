package org.accrun.compiler.schedule;

import java.util.Comparator;
import java.util.OptionalLong;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.analysis.LoopScope;
import org.accrun.compiler.analysis.Touch;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.plan.Parallelism;
import org.jspecify.annotations.Nullable;

/** Estimates how much memory a loop's accesses move if its neighbouring iterations run side by side. */
final class Traffic {
    /** Memory is fetched in pieces of this size, however little of one is wanted. */
    private static final double SECTOR_BYTES = 32;

    private Traffic() {}

    /** Sectors fetched by the accesses inside {@code within}, over the whole launch, with neighbours along {@code along}. */
    static double sectors(Footprint footprint, LoopScope within, LoopScope along) {
        double total = 0;
        for (Touch touch : footprint.touches(within)) {
            if (touch.roots().stream().noneMatch(root -> footprint.isPrivate(root, along))) {
                OptionalLong stride = touch.stride(along);
                double share = stride.isEmpty()
                        ? 0.75
                        : Math.clamp(Math.abs((double) stride.getAsLong()) / SECTOR_BYTES, 1 / SECTOR_BYTES, 1);
                total += repetitions(touch.scope()) * share * (touch.kind() == Touch.Kind.READ ? 1 : 1.5);
            }
        }
        return total;
    }

    static double trips(LoopScope loop) {
        return loop.hasKnownTrips() ? loop.maxTrips() : Footprint.GUESSED_TRIPS;
    }

    static double repetitions(@Nullable LoopScope scope) {
        return scope == null ? 1 : trips(scope) * repetitions(scope.parent());
    }

    /** The {@linkplain Schedule.Axis#phase phase} that suits what a loop writes along memory, or else what it reads so. */
    static int phase(Parallelism parallelism, Stmt.For loop, int alignment) {
        LoopScope along = parallelism.scope(loop);
        return parallelism.footprint().touches(along).stream()
                .filter(touch -> isContiguous(touch, along))
                .min(Comparator.comparing(touch -> touch.kind() == Touch.Kind.READ))
                .map(touch -> touch.phase(along, alignment))
                .orElse(along.from() == 1 ? 1 % alignment : 0);
    }

    static boolean isContiguous(Touch touch, LoopScope along) {
        return touch.stride(along).equals(OptionalLong.of(touch.type().bytes()));
    }
}
