package org.accrun.backend.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Random;
import org.accrun.compiler.interpret.Interpreter;
import org.accrun.compiler.interpret.SimulatedMemory;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.verify.Verifier;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceQueue;

/** Runs a kernel on a device and in the interpreter, and compares their memories. */
public final class Differential {
    /** Pointer parameters in even places point at this many zeros, and the others at as many random bytes. */
    public static final int BYTES = 1 << 16;

    public static final int GROUPS = 3;

    private Differential() {}

    /** Returns the route that the kernel took. Other parameters get bits that differ in every byte. */
    public static String check(Device device, Kernel kernel) {
        Verifier.verify(kernel);
        byte[] noise = new byte[BYTES];
        new Random(1).nextBytes(noise);
        SimulatedMemory memory = new SimulatedMemory();
        long expected = memory.allocate(new byte[BYTES]);
        Interpreter.launch(memory, kernel, GROUPS, arguments(kernel, expected, memory.allocate(noise)));
        DeviceQueue queue = device.newQueue();
        try (Buffer out = new Buffer(device, queue, new byte[BYTES]);
                Buffer in = new Buffer(device, queue, noise)) {
            CompiledKernel compiled = device.compile(kernel);
            queue.launch(compiled, GROUPS, arguments(kernel, out.address(), in.address()));
            assertArrayEquals(memory.contents(expected), out.read().array(), compiled::source);
            return compiled.route();
        }
    }

    private static long[] arguments(Kernel kernel, long out, long in) {
        long[] arguments = new long[kernel.parameters().size()];
        for (int i = 0; i < arguments.length; i++) {
            Type type = kernel.parameters().get(i).variable().type();
            arguments[i] = type != Type.PTR ? type.wrap(0xc1a2b3c4c5e6f7a9L + 2L * i) : i % 2 == 0 ? out : in;
        }
        return arguments;
    }
}
