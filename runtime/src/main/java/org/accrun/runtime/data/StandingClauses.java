package org.accrun.runtime.data;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostMemory;

/**
 * What the data clauses of a compute construct found, and left on the device. While that holds, carrying them out
 * and undoing them would change nothing, so a launch does neither.
 */
public final class StandingClauses {
    /** Pointers of the host's that a section leads through, and what they were. */
    private record Table(Extent extent, MemorySegment contents) {}

    private final DeviceMemory memory;

    private final long arrangement;
    private final Needs needs;
    private final MappingIndex passing = new MappingIndex(false);
    private final List<Extent> absent = new ArrayList<>();
    private final List<Table> tables = new ArrayList<>();
    private long absentAt = -1;

    /** Begins before the clauses are carried out. */
    public StandingClauses(DeviceMemory memory) {
        this.memory = memory;

        this.arrangement = memory.arrangement();
        this.needs = new Needs(memory);
    }

    /** For a launch whose clauses have been carried out, or that has none. */
    public static MappingIndex nothingPassing() {
        return new MappingIndex(false);
    }

    void add(Piece piece) {
        Mapping mapping = piece.mapping;
        if (mapping == null || mapping.passing) {
            absent.add(new Extent(piece.start, Math.max(piece.start + 1, piece.end())));
        }
        if (mapping != null) {
            needs.add(mapping, piece.start, piece.end());
        }
        if (mapping != null && mapping.passing) {
            passing.add(mapping);
            needs.spare(piece.row.traffic(), piece.clause() == Clause.COPY ? 2 * piece.bytes : piece.bytes);
        }
    }

    /** A table comes before those that it leads to. */
    void addTable(Extent table) {
        tables.add(new Table(
                table, Arena.ofAuto().allocate(table.bytes()).copyFrom(HostMemory.at(table.start(), table.bytes()))));
    }

    public boolean hold(DeviceMemory current, ActivityQueue queue) {
        if (current != memory || arrangement != memory.arrangement() || !areAbsent() || !needs.hold(queue)) {
            return false;
        }
        for (int i = 0; i < tables.size(); i++) {
            Extent table = tables.get(i).extent;
            memory.watch().before(HostAccess.READ, table.start(), table.end());
            if (HostMemory.at(table.start(), table.bytes()).mismatch(tables.get(i).contents) >= 0) {
                return false;
            }
        }
        return true;
    }

    private boolean areAbsent() {
        MappingIndex present = memory.present().host();
        for (int i = 0; absentAt != present.additions() && i < absent.size(); i++) {
            if (present.overlapping(absent.get(i).start(), absent.get(i).end()) != null) {
                return false;
            }
        }
        absentAt = present.additions();
        return true;
    }

    /** Whether its mappings have outlasted the construct, or left their bytes in the cache. */
    public boolean remains() {
        return needs.remain();
    }

    /** Counts the copies that a launch has been spared. */
    public void use() {
        needs.commit();
    }

    /** The mappings that would last for the launch alone. */
    public MappingIndex passing() {
        return passing;
    }
}
