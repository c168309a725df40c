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
import org.accrun.runtime.memory.Ranges;
import org.accrun.runtime.memory.ReadablePages;

/**
 * Finds the shared scalars that a region may also reach through a pointer. Kernels get a scalar by value, so those must
 * stay in memory instead. Naming one too many costs only time.
 */
final class Aliases {
    /** The pointers in a struct up to this size, such as a closure, are looked at before the region starts. */
    private static final long INSPECTED_BYTES = 256;

    /** A word of one of the region's variables that may be a pointer. */
    private record Word(int variable, long address) {}

    private record Candidate(int variable, Extent extent, Extent storage) {}

    private final List<Candidate> candidates = new ArrayList<>();
    private final Ranges storage = new Ranges();
    private final List<Word> words = new ArrayList<>();

    /** Those that are another of the region's variables, or a part of one. */
    private Set<Integer> overlaid = Set.of();

    private Set<Integer> found = Set.of();

    /** Looks at where the region's variables lie. */
    Aliases(RegionVariables variables) {
        for (int i = 0; i < variables.count(); i++) {
            HostVariable.Kind kind = variables.kind(i);
            if (variables.isShared(i)
                    && !variables.use(i).inMemory()
                    && (kind == HostVariable.Kind.SCALAR
                            || kind == HostVariable.Kind.POINTER
                            || (kind == HostVariable.Kind.AGGREGATE
                                    && variables.use(i).written()))) {
                Extent whole =
                        Objects.requireNonNullElse(variables.storageOf(variables.address(i)), variables.extent(i));
                candidates.add(new Candidate(i, variables.extent(i), whole));
                storage.add(whole.start(), whole.end());
            }
        }
        for (int other = 0; other < variables.count() && !candidates.isEmpty(); other++) {
            Extent extent = variables.extent(other);
            boolean inspected = mayHoldPointers(variables, other);
            for (long address = extent.start();
                    inspected && address + Long.BYTES <= extent.end();
                    address += Long.BYTES) {
                words.add(new Word(other, address));
            }
            for (Candidate scalar : candidates) {
                if (other != scalar.variable && isSame(variables, scalar.variable, other)) {
                    overlaid = with(overlaid, scalar.variable);
                }
            }
        }
    }

    boolean hasCandidates() {
        return !candidates.isEmpty();
    }

    /** Whether the pointer leads into the allocation or variable of such a scalar. */
    boolean isNear(long pointer) {
        return storage.contains(pointer, pointer + 1);
    }

    Set<Integer> found() {
        return found;
    }

    /** Begins a launch, with a look at what the variables point to. */
    void begin() {
        found = overlaid;
        for (int i = 0; i < words.size(); i++) {
            long word = HostMemory.word(words.get(i).address);
            for (int k = 0; isNear(word) && k < candidates.size(); k++) {
                Candidate scalar = candidates.get(k);
                if (scalar.variable != words.get(i).variable && scalar.storage.contains(word, word + 1)) {
                    found = with(found, scalar.variable);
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

    private static boolean mayHoldPointers(RegionVariables variables, int variable) {
        Extent extent = variables.extent(variable);
        HostVariable.Kind kind = variables.kind(variable);
        return kind != HostVariable.Kind.SCALAR
                && kind != HostVariable.Kind.CONSTANT
                && extent.bytes() <= INSPECTED_BYTES
                && extent.start() >= ReadablePages.PAGE
                && (kind != HostVariable.Kind.VALUE || variables.storageOf(extent.start()) != null);
    }

    /**
     * Looks at host addresses that the region is about to use.
     *
     * @param started a kernel of the region has run, so it cannot start again
     */
    void check(long from, long to, boolean written, boolean started, RegionContext context) {
        if (candidates.isEmpty() || !storage.meets(from, to)) {
            return;
        }
        RegionVariables variables = context.variables();
        for (Candidate candidate : candidates) {
            int scalar = candidate.variable;
            if (candidate.extent.start() >= to
                    || from >= candidate.extent.end()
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
            found = with(found, scalar);
            throw new AliasFound();
        }
    }

    private static Set<Integer> with(Set<Integer> some, int scalar) {
        Set<Integer> more = new HashSet<>(some);
        more.add(scalar);
        return more;
    }
}
