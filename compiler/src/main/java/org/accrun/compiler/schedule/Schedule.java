package org.accrun.compiler.schedule;

import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Var;

/** How a nest runs. A loop is named by its index. Launches whose schedules are equal can share a kernel. */
public sealed interface Schedule {
    /** The loops at the top of the nest whose iterations are shared out. */
    List<Var> band();

    int groupSize();

    /** One thread runs the nest as it stands. */
    record Serial() implements Schedule {
        @Override
        public List<Var> band() {
            return List.of();
        }

        @Override
        public int groupSize() {
            return 1;
        }
    }

    /**
     * Each group takes a box of iterations, and each thread a few of them.
     *
     * @param axes first the one along which neighbouring threads lie
     * @param acrossRows the accesses that are contiguous along the second axis instead
     * @param wide iterations are counted in 64 bits
     */
    record Tiles(List<Axis> axes, Set<Access> acrossRows, boolean wide) implements Schedule {
        @Override
        public List<Var> band() {
            return axes.stream().map(Axis::index).toList();
        }

        @Override
        public int groupSize() {
            return axes.stream().mapToInt(Axis::threads).reduce(1, Math::multiplyExact);
        }
    }

    /**
     * One side of a box. A thread takes {@code repeats} runs of {@code width} neighbouring iterations.
     *
     * @param alignment boxes start at multiples of this power of two, so that their accesses are aligned
     */
    record Axis(Var index, int threads, int width, int repeats, int alignment) {
        public int span() {
            return threads * width * repeats;
        }
    }

    /**
     * Each iteration of the band goes to a few neighbouring threads, its lanes, which share out the loops inside it.
     *
     * @param band innermost first
     * @param barriers the lanes may pass values to each other through memory
     */
    record Lanes(List<Var> band, Set<Var> laneLoops, int lanes, int groupSize, boolean barriers, boolean wide)
            implements Schedule {}

    /**
     * Each core takes a contiguous share of one loop.
     *
     * @param band outermost first
     * @param vectorLoops the loops that may run several iterations at a time
     */
    record Cores(List<Var> band, Var split, Set<Var> vectorLoops) implements Schedule {
        @Override
        public int groupSize() {
            return 1;
        }
    }
}
