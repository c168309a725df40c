package org.accrun.runtime.region;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Pieces;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.memory.HostMemory;

/** Gives a region that runs in place on the host its private variables: what they hold is saved before, and put back after. */
public final class HostTier implements Pieces.Sink {
    private record Saved(MemorySegment place, MemorySegment contents) {}

    private final List<Saved> saved = new ArrayList<>();

    /** Saves what {@code private} and {@code firstprivate} clauses name. */
    public void saveNamed(Directive construct) {
        for (Row row : construct.site().variables()) {
            if (row.clause().isPrivate()) {
                Pieces.of(construct, row, this);
            }
        }
    }

    /** Saves the variables that are firstprivate by default and that the region assigns. */
    public void saveAssigned(RegionVariables variables) {
        for (int i = 0; i < variables.count(); i++) {
            if (variables.use(i).written() && !variables.isShared(i) && variables.kind(i) != HostVariable.Kind.VALUE) {
                save(variables.address(i), variables.extent(i).bytes());
            }
        }
    }

    public void restore() {
        for (Saved variable : saved) {
            // Constant data may be firstprivate, and cannot be written even with its own value.
            if (variable.place().mismatch(variable.contents()) >= 0) {
                variable.place().copyFrom(variable.contents());
            }
        }
        saved.clear();
    }

    @Override
    public void piece(Row row, Pieces.Role role, long start, long bytes, long base, long elementBytes, long holder) {
        if (role != Pieces.Role.SPAN) {
            save(start, bytes);
        }
    }

    private void save(long start, long bytes) {
        MemorySegment place = HostMemory.at(start, bytes);
        saved.add(new Saved(
                place,
                MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(bytes, 8))])
                        .asSlice(0, bytes)
                        .copyFrom(place)));
    }
}
