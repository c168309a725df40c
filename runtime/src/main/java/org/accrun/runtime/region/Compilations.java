package org.accrun.runtime.region;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Event;
import org.accrun.runtime.data.Listener;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.PendingKernel;
import org.accrun.runtime.report.Tally;

/** Compiles the kernels of regions: on other threads where the device allows, so that the program meets the next meanwhile. */
final class Compilations {
    private Compilations() {}

    static CompiledKernel begin(Kernel kernel, RegionContext context) {
        DeviceMemory memory = context.memory();
        RegionState region = context.region();
        Executor compilers = memory.isEager() || memory.observer() != null
                ? null
                : memory.device().compilers();
        if (compilers != null) {
            return new PendingKernel(CompletableFuture.supplyAsync(
                    () -> compile(kernel, memory.device()::compile, memory, region), compilers));
        }
        return await(kernel, memory.device()::compile, context);
    }

    static CompiledKernel hot(Kernel kernel, RegionContext context) {
        return await(kernel, context.memory().device()::compileHot, context);
    }

    private static CompiledKernel await(
            Kernel kernel, Function<Kernel, CompiledKernel> compiler, RegionContext context) {
        Tally outer = context.queue().charge(context.memory().waiting().compiling());
        try {
            return compile(kernel, compiler, context.memory(), context.region());
        } finally {
            context.queue().charge(outer);
        }
    }

    private static CompiledKernel compile(
            Kernel kernel, Function<Kernel, CompiledKernel> compiler, DeviceMemory memory, RegionState region) {
        long start = System.nanoTime();
        try {
            CompiledKernel compiled = compiler.apply(kernel);
            double seconds = (System.nanoTime() - start) / 1e9;
            region.record().compiled(compiled.route(), seconds);
            if (memory.observer() instanceof Listener observer) {
                observer.on(new Event.Compiled(memory, kernel, compiled, seconds));
            }
            return compiled;
        } catch (Failure failure) {
            throw failure.at(region.position());
        }
    }
}
