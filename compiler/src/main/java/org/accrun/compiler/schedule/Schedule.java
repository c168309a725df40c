package org.accrun.compiler.schedule;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** How a nest runs. A loop is named by its index. Launches whose schedules are equal can share a kernel. */
public sealed interface Schedule {
    /** The loops at the top of the nest whose iterations are shared out. */
    List<Var> band();

    int groupSize();

    default List<Bins> bins() {
        return List.of();
    }

    /** A few words that tell it from the other schedules of its nest. */
    String describe();

    /** This one, without what it assumes of the bounds of its loops. */
    default Schedule forAnySize() {
        return this instanceof Staged staged ? new Staged(staged.axes(), staged.depth(), 1, staged.alongLoop()) : this;
    }

    /** One thread runs the nest as it stands. */
    record Serial() implements Schedule {
        @Override
        public String describe() {
            return "one thread";
        }

        @Override
        public List<Var> band() {
            return List.of();
        }

        @Override
        public int groupSize() {
            return 1;
        }
    }

    /** Each group takes a box of iterations, and each thread a few of them. */
    sealed interface Boxed extends Schedule {
        /** First the one along which neighbouring threads lie. */
        List<Axis> axes();

        /** How many a thread takes in a box. */
        default int iterations() {
            return axes().stream()
                    .mapToInt(axis -> axis.width() * axis.repeats())
                    .reduce(1, Math::multiplyExact);
        }

        @Override
        default List<Var> band() {
            return axes().stream().map(Axis::index).toList();
        }

        @Override
        default int groupSize() {
            return axes().stream().mapToInt(Axis::threads).reduce(1, Math::multiplyExact);
        }
    }

    /**
     * Boxes whose threads work each by itself.
     *
     * @param acrossRows the accesses that are contiguous along the second axis instead of the first
     * @param turned those accesses are loads that the group makes along the second axis, into its own memory
     * @param wide iterations are counted in 64 bits
     * @param backwards the boxes run from last to first
     */
    record Boxes(
            List<Axis> axes, Set<Access> acrossRows, boolean turned, List<Bins> bins, boolean wide, boolean backwards)
            implements Boxed {
        public Boxes reversed() {
            return new Boxes(axes, acrossRows, turned, bins, wide, !backwards);
        }

        @Override
        public String describe() {
            return "boxes " + Axis.describe(axes) + (turned ? ", turned in group memory" : "")
                    + (bins.isEmpty() ? "" : ", atomics in group memory");
        }
    }

    /**
     * An array that is only updated atomically, and of which each group keeps a copy.
     *
     * @param start the offset of its first element from {@code root}
     */
    record Bins(Var root, long start, int count, Type type, AtomicOp op, Reduction.Operator operator) {}

    /**
     * Boxes of a {@link Contraction}, whose threads share what they load.
     *
     * @param depth how many steps of its loop are loaded at a time
     * @param run a thread loads this many neighbouring cells together; the loop and the axes have a whole number of runs
     * @param alongLoop the accesses that are contiguous along that loop
     */
    record Staged(List<Axis> axes, int depth, int run, Set<Access> alongLoop) implements Boxed {
        /** The size of one buffer of a load that moves along this axis, or along none for -1. Rows are padded against bank conflicts. */
        public int tileBytes(int axis, Type type) {
            return depth * (axis < 0 ? type.bytes() : axes.get(axis).span() * type.bytes() + 16);
        }

        @Override
        public String describe() {
            return "boxes " + Axis.describe(axes) + ", " + depth + " steps staged in group memory";
        }
    }

    /**
     * One side of a box. A thread takes {@code repeats} runs of {@code width} neighbouring iterations.
     *
     * @param alignment boxes start at multiples of this power of two, so that their accesses are aligned
     * @param phase or rather that far past them, as in an array that counts from 1
     */
    record Axis(Var index, int threads, int width, int repeats, int alignment, int phase) {
        public Axis(Var index, int threads, int width, int repeats, int alignment) {
            this(index, threads, width, repeats, alignment, 0);
        }

        /** Where the first box of a loop begins. */
        public long origin(long from) {
            return ((from - phase) & -alignment) + phase;
        }

        public int span() {
            return threads * width * repeats;
        }

        /** How many boxes a loop with these bounds has along it. */
        public long boxes(long from, long to) {
            return Math.ceilDiv(to - origin(from), span());
        }

        static String describe(List<Axis> axes) {
            return axes.stream()
                    .map(a -> a.index.name() + ":" + a.threads + "x" + a.width + "x" + a.repeats)
                    .collect(Collectors.joining(" "));
        }
    }

    /**
     * Boxes of a {@link Relay}, each of whose iterations has a thread of the group's first warp. The other threads work ahead for
     * those.
     *
     * @param run so many neighbouring threads take neighbouring steps of one iteration
     */
    record Relayed(List<Axis> axes, int groupSize, int run, boolean wide) implements Boxed {
        public static final int OWNERS = 32;

        /** How many iterations a box has. */
        public int places() {
            return axes.stream().mapToInt(Axis::threads).reduce(1, Math::multiplyExact);
        }

        /** How many threads work ahead for each. */
        public int helpers() {
            return (groupSize - OWNERS) / places();
        }

        @Override
        public String describe() {
            return "boxes " + Axis.describe(axes) + ", with " + helpers() + " threads ahead of each iteration";
        }
    }

    /**
     * Each iteration of the band goes to a few neighbouring threads, its lanes, which share out the loops inside it.
     *
     * @param band innermost first
     * @param laneLoops one that is the last statement of another is collapsed with it
     * @param barriers the lanes may pass values to each other through memory
     */
    record Lanes(List<Var> band, Set<Var> laneLoops, int lanes, int groupSize, boolean barriers, boolean wide)
            implements Schedule {
        @Override
        public String describe() {
            return lanes + " lanes an iteration, groups of " + groupSize;
        }
    }

    /**
     * Each core takes a contiguous share of one loop.
     *
     * @param band outermost first
     * @param grain shares are a multiple of this power of two
     * @param tiled the two innermost loops of the band run in squares of {@link #TILE}
     * @param vectorLoops the loops that may run several iterations at a time
     * @param numbered the nest asks for the number of its thread, which is that of its share
     */
    record Cores(
            List<Var> band,
            Var split,
            int grain,
            boolean tiled,
            Set<Var> vectorLoops,
            List<Bins> bins,
            int cores,
            boolean numbered)
            implements Schedule {
        public static final int TILE = 32;

        /** How many shares to launch when the program asks for a number of threads, or with 0 for none. */
        public int shares(int preferred, int asked) {
            return asked == 0 ? preferred : numbered ? asked : asked < cores ? Math.min(preferred, asked) : preferred;
        }

        @Override
        public String describe() {
            return "cores share " + split.name() + (tiled ? ", in tiles" : "")
                    + (bins.isEmpty() ? "" : ", atomics in each core's own copy");
        }

        @Override
        public int groupSize() {
            return 1;
        }
    }
}
