package org.accrun.runtime.data;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.jspecify.annotations.Nullable;

/**
 * Synchronous regions that the host has not waited for. A replayed launch leaves its kernels running where the program
 * cannot tell; whatever else is asked of the device, or of a clock, first catches up with them.
 */
public final class RunAhead {
    private static final int NAMED = 8;

    private final Position[] regions = new Position[NAMED];
    private int count;
    private @Nullable ActivityQueue queue;

    /** Notes that the region at {@code position} may still be running in the synchronous queue. */
    @SuppressWarnings("ReferenceEquality") // A region has one position, and comparing records is slow.
    public void leave(ActivityQueue synchronous, Position position) {
        if (!synchronous.isBusy()) {
            return;
        }
        queue = synchronous;
        for (int i = 0; i < count; i++) {
            if (regions[i] == position) {
                return;
            }
        }
        regions[count < NAMED ? count++ : NAMED - 1] = position;
    }

    public void catchUp() {
        ActivityQueue behind = queue;
        if (behind != null) {
            queue = null;
            try {
                behind.finish();
            } catch (Failure failure) {
                throw blame(failure, regions[count - 1]);
            }
            count = 0;
        }
    }

    /** Places a device's fault, which any of the regions under way may have caused. */
    public Failure blame(Failure failure, Position latest) {
        List<Diagnostic> diagnostics = new ArrayList<>(failure.at(latest).diagnostics());
        for (int i = 0; i < count; i++) {
            if (!regions[i].equals(latest)) {
                diagnostics.add(Diagnostic.note(
                        regions[i], "or this region, which was under way too; --check finds the access"));
            }
        }
        queue = null;
        count = 0;
        return new Failure(failure.kind(), diagnostics);
    }
}
