package org.accrun.runtime.data;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Pieces;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/**
 * The second copies that the {@code capture} modifier asks for on a device that shares the host's memory. A region finds
 * them at the host's addresses, because the two copies change places while it runs. Each thread has its own.
 */
public final class CapturedData {
    private record Capture(Directive construct, Row row, MemorySegment host, MemorySegment copy) {
        /** Another device may have cached the host's side meanwhile. */
        void reclaim() {
            construct.watch().before(HostAccess.WRITE, extent().start(), extent().end());
        }

        Extent extent() {
            return new Extent(host.address(), host.address() + host.byteSize());
        }
    }

    private final List<Capture> captures = new ArrayList<>();
    private @Nullable Directive runningRegion;

    /** Enters a data construct, or a compute construct whose region is about to run. */
    public void enter(Directive construct) {
        List<Row> rows = construct.site().variables();
        for (int i = 0; i < rows.size(); i++) {
            if (rows.get(i).has(Row.Modifier.CAPTURE)) {
                Pieces.of(construct, rows.get(i), (row, role, start, bytes, _, _, _) -> {
                    if (role.holdsData() && bytes > 0 && holding(start, bytes) == null) {
                        construct.watch().before(HostAccess.WRITE, start, start + bytes);
                        MemorySegment host = HostMemory.at(start, bytes);
                        MemorySegment copy = Arena.ofAuto().allocate(bytes);
                        captures.add(new Capture(
                                construct, row, host, row.has(Row.Modifier.ZERO) ? copy : copy.copyFrom(host)));
                    }
                });
            }
        }
        if (construct.site().isCompute() && !captures.isEmpty()) {
            runningRegion = construct;
            exchange();
        }
    }

    public void leave(Directive construct) {
        if (runningRegion == construct) {
            runningRegion = null;
            exchange();
        }
        while (!captures.isEmpty() && captures.getLast().construct() == construct) {
            Capture capture = captures.removeLast();
            if (capture.row().clause().copiesOut()) {
                capture.reclaim();
                capture.host().copyFrom(capture.copy());
            }
        }
    }

    /** Carries out the directive if it is an {@code update} of captured data. */
    public void update(Directive directive) {
        if (captures.isEmpty() || directive.site().kind() != Site.Kind.UPDATE) {
            return;
        }
        for (Row variable : directive.site().variables()) {
            Pieces.of(directive, variable, (row, role, start, bytes, _, _, _) -> {
                Capture capture = role.holdsData() ? holding(start, bytes) : null;
                if (capture != null) {
                    long copy =
                            capture.copy().address() + start - capture.host().address();
                    boolean toHost = row.clause() == Clause.UPDATE_SELF;
                    capture.reclaim();
                    HostMemory.copy(toHost ? start : copy, toHost ? copy : start, bytes);
                }
            });
        }
    }

    private @Nullable Capture holding(long start, long bytes) {
        for (Capture capture : captures) {
            if (capture.extent().contains(start, start + bytes)) {
                return capture;
            }
        }
        return null;
    }

    private void exchange() {
        for (Capture capture : captures) {
            capture.reclaim();
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment original =
                        arena.allocate(capture.host().byteSize()).copyFrom(capture.host());
                if (original.mismatch(capture.copy()) >= 0) {
                    capture.host().copyFrom(capture.copy());
                    capture.copy().copyFrom(original);
                }
            }
        }
    }
}
