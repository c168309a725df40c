package org.accrun.compiler.ir;

import java.util.List;
import java.util.Set;

/**
 * The clauses of a {@code loop} directive. Private variables need no record: the front end declares them in the body.
 *
 * <p>In a kernel, an innermost loop that is {@link Mode#INDEPENDENT} may be run several iterations at a time: they
 * touch no common memory, and pass only their {@code reductions} to each other.
 *
 * @param gangDimension the {@code dim} of {@code gang}, 1 by default
 * @param collapse how many nested loops the directive covers; with {@code tile}, the number of sizes
 * @param tile the sizes as written, innermost first, with 0 for {@code *}
 * @param deviceModes what {@code device_type} clauses put in the place of {@code mode}, in their order, with {@code *} last
 */
public record LoopDirective(
        Mode mode,
        Set<Level> levels,
        int gangDimension,
        int collapse,
        List<Integer> tile,
        List<Reduction> reductions,
        List<DeviceMode> deviceModes) {
    public LoopDirective(
            Mode mode,
            Set<Level> levels,
            int gangDimension,
            int collapse,
            List<Integer> tile,
            List<Reduction> reductions) {
        this(mode, levels, gangDimension, collapse, tile, reductions, List.of());
    }

    /** The mode on one type of device, or with {@code *} on any. */
    public record DeviceMode(String type, Mode mode) {}

    /** Who answers for the independence of the iterations. */
    public enum Mode {
        /** No clause: {@code auto} in {@code kernels}, {@code independent} elsewhere. */
        UNSPECIFIED,
        INDEPENDENT,
        AUTO,
        SEQ
    }

    /** A level of parallelism. */
    public enum Level {
        GANG,
        WORKER,
        VECTOR
    }

    public static LoopDirective of(Mode mode, List<Reduction> reductions) {
        return new LoopDirective(mode, Set.of(), 1, 1, List.of(), reductions);
    }

    public LoopDirective withReductions(List<Reduction> replacement) {
        return new LoopDirective(mode, levels, gangDimension, collapse, tile, replacement, deviceModes);
    }

    public LoopDirective withMode(Mode replacement) {
        return new LoopDirective(replacement, levels, gangDimension, collapse, tile, reductions);
    }

    /** The directive on a device that goes by these names. */
    public LoopDirective forDevice(List<String> names) {
        return deviceModes.stream()
                .filter(own -> own.type().equals("*") || names.contains(own.type()))
                .findFirst()
                .map(own -> withMode(own.mode()))
                .orElse(this);
    }
}
