package org.accrun.runtime.region;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.runtime.launch.AliasFound;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.ReadablePages;

/**
 * Finds the shared scalars that a region may also reach through a pointer. Kernels get a scalar by value, so those must stay in
 * memory instead. Naming one too many costs only time.
 */
final class Aliases {
    /** The pointers in a struct up to this size, such as a closure, are looked at before the region starts. */
    private static final long INSPECTED_BYTES = 256;

    private final List<Integer> candidates = new ArrayList<>();
    private Set<Integer> found = Set.of();

    boolean hasCandidates() {
        return !candidates.isEmpty();
    }

    Set<Integer> found() {
        return found;
    }

    /** Looks at the region's own variables. */
    void bind(RegionVariables variables) {
        candidates.clear();
        found = Set.of();
        for (int i = 0; i < variables.count(); i++) {
            HostVariable.Kind kind = variables.kind(i);
            if (variables.isShared(i)
                    && !variables.use(i).inMemory()
                    && (kind == HostVariable.Kind.SCALAR || kind == HostVariable.Kind.POINTER)) {
                candidates.add(i);
            }
        }
        for (int scalar : candidates) {
            Extent storage = Objects.requireNonNullElse(
                    variables.storageOf(variables.address(scalar)), variables.extent(scalar));
            for (int other = 0; other < variables.count(); other++) {
                if (other != scalar && (isSame(variables, scalar, other) || pointsInto(storage, variables, other))) {
                    add(scalar);
                }
            }
        }
    }

    private static boolean isSame(RegionVariables variables, int scalar, int other) {
        boolean object = variables.kind(other) == HostVariable.Kind.VALUE;
        return (object || variables.isShared(other))
                && (object
                        || variables.use(scalar).written()
                        || variables.use(other).written())
                && !variables.extent(other).within(variables.extent(scalar)).isEmpty();
    }

    private static boolean pointsInto(Extent storage, RegionVariables variables, int variable) {
        Extent words = variables.extent(variable);
        if (variables.kind(variable) == HostVariable.Kind.SCALAR
                || variables.kind(variable) == HostVariable.Kind.CONSTANT
                || words.bytes() > INSPECTED_BYTES
                || words.start() < ReadablePages.PAGE
                || (variables.kind(variable) == HostVariable.Kind.VALUE
                        && variables.storageOf(words.start()) == null)) {
            return false;
        }
        for (long address = words.start(); address + Long.BYTES <= words.end(); address += Long.BYTES) {
            long word = HostMemory.word(address);
            if (storage.contains(word, word + 1)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Looks at host addresses that the region is about to use.
     *
     * @param started a kernel of the region has run, so it cannot start again
     */
    void check(long from, long to, boolean written, boolean started, RegionContext context) {
        RegionVariables variables = context.variables();
        for (int i = 0; i < candidates.size(); i++) {
            int scalar = candidates.get(i);
            Extent extent = variables.extent(scalar);
            if (extent.start() >= to
                    || from >= extent.end()
                    || !(written || variables.use(scalar).written())
                    || found.contains(scalar)) {
                continue;
            }
            String name = variables.use(scalar).variable().name();
            if (started) {
                throw Failure.program(Diagnostic.error(
                                context.region().position(),
                                "this region uses " + name
                                        + " by its name, and after its first loop also through a pointer that it loads; use only one of the two, or split the region")
                        .about(name));
            }
            add(scalar);
            context.spoilRecording();
            throw new AliasFound();
        }
    }

    private void add(int scalar) {
        Set<Integer> more = new HashSet<>(found);
        more.add(scalar);
        found = more;
    }
}
