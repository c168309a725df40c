package org.accrun.runtime.region;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Pieces;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.HostWatch;

/**
 * Gives a region that runs on the host its private variables. It is handed surrogates for them. What it cannot be handed
 * is saved before, and put back after: a member that a clause names, and everything in a program of format 1.
 */
public final class HostTier {
    private record Saved(MemorySegment place, MemorySegment contents) {}

    private final PrivateStorage storage = new PrivateStorage();
    private final List<Saved> saved = new ArrayList<>();
    private final Map<Long, Long> globals = new HashMap<>();

    /** Whether the region's private variables are its own on the host, as they are on a device. */
    public static boolean isFaithful(RegionVariables variables) {
        Directive construct = variables.construct();
        for (Row row : construct.site().variables()) {
            if (row.clause().isPrivate() && (!variables.takesSurrogates() || variables.namedBy(construct, row) < 0)) {
                return false;
            }
        }
        // The functions that it calls would write the original.
        return IntStream.range(0, variables.count())
                .noneMatch(i -> !variables.isShared(i)
                        && variables.use(i).symbol() >= 0
                        && variables.use(i).written());
    }

    /** {@code captures} is the address of the pairs that {@code __accrun_launch} is given, which host code reads back. */
    public void enter(RegionVariables variables, long captures) {
        storage.bind(variables, true);
        HostWatch watch = variables.construct().watch();
        for (int i = 0; i < variables.count(); i++) {
            long surrogate = variables.address(i) + storage.move(i);
            if (storage.move(i) == 0 || !variables.takesSurrogates()) {
                if (storage.move(i) != 0
                        && variables.use(i).written()
                        && variables.kind(i) != HostVariable.Kind.AGGREGATE) {
                    save(variables.extent(i), watch);
                }
            } else if (variables.use(i).symbol() < 0) {
                HostMemory.setWord(captures + 16L * i, surrogate);
            } else {
                globals.put(variables.address(i), surrogate);
            }
        }
        for (Row row : variables.construct().site().variables()) {
            if (row.clause().isPrivate()
                    && (!variables.takesSurrogates() || variables.namedBy(variables.construct(), row) < 0)) {
                Pieces.of(
                        variables.construct(),
                        row,
                        (_, _, start, bytes, _, _, _) -> save(new Extent(start, start + bytes), watch));
            }
        }
    }

    /** Where the region finds a global. */
    public long global(long address) {
        return globals.getOrDefault(address, address);
    }

    public void leave() {
        for (Saved variable : saved) {
            // Constant data may be firstprivate, and cannot be written even with its own value.
            if (variable.place().mismatch(variable.contents()) >= 0) {
                variable.place().copyFrom(variable.contents());
            }
        }
        saved.clear();
        globals.clear();
        storage.clear();
    }

    private void save(Extent extent, HostWatch watch) {
        watch.before(HostAccess.WRITE, extent.start(), extent.end());
        MemorySegment place = HostMemory.at(extent.start(), extent.bytes());
        saved.add(new Saved(place, Arena.ofAuto().allocate(extent.bytes()).copyFrom(place)));
    }
}
