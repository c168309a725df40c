package org.accrun.multicore;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.accrun.compiler.interpret.Interpreter;
import org.accrun.compiler.interpret.SimulatedMemory;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.text.IrPrinter;
import org.accrun.compiler.ir.verify.Verifier;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceOptions;

/** Runs a kernel on the device and on the interpreter, and requires the same memory afterwards. */
final class Comparison {
    /** Vectors from the first iteration. */
    static final Abilities EAGER = new Abilities(true, Abilities.ofThisJvm().vectorBytes(), -1);

    private static final NativeCompiler COMPILER =
            NativeCompiler.find(System.getenv(), DeviceOptions.DEFAULT).orElseThrow();

    private Comparison() {}

    /** The kernel's first parameter points to a copy of {@code data}. */
    static JvmKernel check(Abilities abilities, Kernel kernel, int groups, byte[] data, long... scalars) {
        return (JvmKernel) check(abilities, device -> device.compile(kernel), kernel, groups, data, scalars);
    }

    static void checkNatively(Kernel kernel, int groups, byte[] data, long... scalars) {
        check(Abilities.PLAIN, device -> device.compileHot(kernel), kernel, groups, data, scalars);
    }

    private static CompiledKernel check(
            Abilities abilities,
            Function<Device, CompiledKernel> compiler,
            Kernel kernel,
            int groups,
            byte[] data,
            long... scalars) {
        Verifier.verify(kernel);
        SimulatedMemory memory = new SimulatedMemory();
        long simulated = memory.allocate(data);
        Interpreter.launch(memory, kernel, groups, arguments(simulated, scalars));
        try (Device device = new MulticoreDevice(3, abilities, COMPILER)) {
            long address = device.allocate(data.length);
            MemorySegment real = AddressSpace.ALL.asSlice(address, data.length).copyFrom(MemorySegment.ofArray(data));
            CompiledKernel compiled = compiler.apply(device);
            device.newQueue().launch(compiled, groups, arguments(address, scalars));
            org.junit.jupiter.api.Assertions.assertArrayEquals(
                    memory.contents(simulated),
                    real.toArray(ValueLayout.JAVA_BYTE),
                    () -> IrPrinter.print(kernel).lines().limit(30).collect(Collectors.joining("\n")));
            return compiled;
        }
    }

    private static long[] arguments(long address, long[] scalars) {
        return LongStream.concat(LongStream.of(address), Arrays.stream(scalars)).toArray();
    }
}
