package org.accrun.runtime.device;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** A kernel that another thread is compiling. A queue takes it once it has been told to {@link DeviceQueue#await} it. */
public final class PendingKernel implements CompiledKernel {
    private final CompletableFuture<CompiledKernel> compilation;

    public PendingKernel(CompletableFuture<CompiledKernel> compilation) {
        this.compilation = compilation;
    }

    public boolean isDone() {
        return compilation.isDone();
    }

    /** Waits for it, and throws what the compiler did. */
    public CompiledKernel get() {
        try {
            return compilation.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @Override
    public String route() {
        return get().route();
    }

    @Override
    public String source() {
        return get().source();
    }
}
