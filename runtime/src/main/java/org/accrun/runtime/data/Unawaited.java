package org.accrun.runtime.data;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.jspecify.annotations.Nullable;

/**
 * The synchronous work that the host has not waited for. It waits only when it needs a result, reads a clock or calls
 * code that the runtime does not see, so the program cannot tell.
 */
public final class Unawaited {
    private static final int NAMED = 8;

    private final Position[] regions = new Position[NAMED];
    private int count;
    private volatile @Nullable ActivityQueue queue;

    /** Notes that work of the synchronous queue may still be running, and the region that it is of, if any. */
    @SuppressWarnings("ReferenceEquality") // A region has one position, and comparing records is slow.
    void leave(ActivityQueue synchronous, @Nullable Position region) {
        if (queue == null) {
            queue = synchronous;
        }
        for (int i = 0; i < count && region != null; i++) {
            if (regions[i] == region) {
                return;
            }
        }
        if (region != null) {
            regions[count < NAMED ? count++ : NAMED - 1] = region;
        }
    }

    /** Any thread may ask. */
    boolean isAny() {
        return queue != null;
    }

    public void catchUp() {
        ActivityQueue behind = queue;
        if (behind != null) {
            queue = null;
            behind.finish();
        }
    }

    /** Notes that the synchronous queue is empty. */
    void clear() {
        queue = null;
        count = 0;
    }

    /** Places a device's fault, which any of the regions under way may have caused. {@code current} is one more. */
    public Failure blame(Failure failure, @Nullable Position current) {
        if (count == 0 || !failure.diagnostics().getFirst().position().equals(Position.UNKNOWN)) {
            return failure;
        }
        Position latest = current == null ? regions[count - 1] : current;
        List<Diagnostic> diagnostics = new ArrayList<>(failure.at(latest).diagnostics());
        for (int i = 0; i < count && failure.kind() == Failure.Kind.PROGRAM; i++) {
            if (!regions[i].equals(latest)) {
                diagnostics.add(
                        Diagnostic.note(
                                regions[i],
                                "or this region, which was under way too; --eager-copies tells which, and --check finds the access"));
            }
        }
        clear();
        return new Failure(failure.kind(), diagnostics);
    }
}
