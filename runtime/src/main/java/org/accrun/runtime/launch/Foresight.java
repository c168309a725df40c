package org.accrun.runtime.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.ObjDoubleConsumer;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.PendingKernel;

/** Stands for the launches of a region that are yet to come. It keeps what the report is to count if they do. */
final class Foresight implements Planning {
    private record Compiled(CompiledKernel kernel, double seconds) {}

    /** The answer to the next {@link #turn}. */
    boolean turned;

    private final Device device;
    private final Tuning tuning;
    private final List<CompletableFuture<Compiled>> compilations = new ArrayList<>();
    private int variants;

    Foresight(Device device, Tuning tuning) {
        this.device = device;
        this.tuning = tuning;
    }

    /** Completes once all its kernels are compiled. */
    CompletableFuture<?> done() {
        return CompletableFuture.allOf(compilations.toArray(CompletableFuture<?>[]::new));
    }

    void handOver(Launch launch) {
        for (int i = 0; i < variants; i++) {
            launch.specialised();
        }
        ObjDoubleConsumer<String> account = launch.compilations();
        for (CompletableFuture<Compiled> compilation : compilations) {
            CompletableFuture<?> _ = compilation.thenAccept(done -> account.accept(done.kernel.route(), done.seconds));
        }
    }

    @Override
    public Device device() {
        return device;
    }

    @Override
    public Tuning tuning() {
        return tuning;
    }

    @Override
    public void specialised() {
        variants++;
    }

    @Override
    public boolean turn(boolean reversible) {
        return reversible && turned;
    }

    @Override
    public List<Launch.PrivateSection> privateSections() {
        return List.of();
    }

    @Override
    public CompiledKernel compile(Kernel kernel) {
        Executor compilers = device.compilers();
        compilations.add(CompletableFuture.supplyAsync(
                () -> {
                    long start = System.nanoTime();
                    return new Compiled(device.compile(kernel), (System.nanoTime() - start) / 1e9);
                },
                compilers == null ? Runnable::run : compilers));
        CompletableFuture<CompiledKernel> compiled = compilations.getLast().thenApply(Compiled::kernel);
        return compilers == null ? compiled.join() : new PendingKernel(compiled);
    }
}
