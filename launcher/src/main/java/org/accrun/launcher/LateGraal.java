package org.accrun.launcher;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Keeps Truffle from starting the Graal compiler with the engine. That takes half a second of a core, and few programs need
 * it, because their hot code becomes JVM bytecode. Truffle's first compilation then starts it.
 */
final class LateGraal {
    private LateGraal() {}

    /** Makes Truffle believe that the start is under way. It has no option for this. */
    static void arrange() {
        try {
            Object runtime = Class.forName("com.oracle.truffle.api.Truffle")
                    .getMethod("getRuntime")
                    .invoke(null);
            if (runtime.getClass().getSimpleName().equals("HotSpotTruffleRuntime")) {
                Field pending = runtime.getClass().getDeclaredField("initializationTask");
                Method create = pending.getType()
                        .getDeclaredMethod("createInitializationTask", WeakReference.class, Consumer.class);
                pending.setAccessible(true);
                create.setAccessible(true);
                Object task = create.invoke(null, new WeakReference<>(null), null);
                // Without background compilation, Truffle waits for the task.
                Field future = pending.getType().getDeclaredField("future");
                future.setAccessible(true);
                future.set(task, CompletableFuture.completedFuture(null));
                pending.set(runtime, task);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this version of Truffle is not the one that accrun was written for", e);
        }
    }
}
