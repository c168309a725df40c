package org.accrun.runtime.execution;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** The threads that work ahead of one program. What fails in them is left for the program to meet again. */
public final class Errands {
    private static final long STACK_BYTES = 64 << 20;

    private final List<CompletableFuture<?>> tasks = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> wanted = new CompletableFuture<>();

    void start(String name, Runnable task) {
        tasks.add(CompletableFuture.runAsync(
                        task,
                        each -> Thread.ofPlatform()
                                .daemon()
                                .name(name)
                                .stackSize(STACK_BYTES)
                                .start(each))
                .exceptionally(_ -> null));
    }

    /** For work that may be needless: waits so long for a word on that, and without one takes it as wanted. */
    boolean areWanted(long milliseconds) {
        return wanted.copy()
                .completeOnTimeout(true, milliseconds, TimeUnit.MILLISECONDS)
                .join();
    }

    /** Waits for them all, and for those that they start. */
    void finish(boolean stillWanted) {
        wanted.complete(stillWanted);
        for (int i = 0; i < tasks.size(); i++) {
            tasks.get(i).join();
        }
    }
}
