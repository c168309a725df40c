package org.accrun.backend.tornado;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.classfile.ClassFile;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.emit.c.Dialect;
import org.accrun.compiler.emit.c.KernelText;
import org.accrun.compiler.interpret.Interpreter;
import org.accrun.compiler.interpret.SimulatedMemory;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.ir.text.IrParser;
import org.junit.jupiter.api.Test;

/** The way to bytecode, which needs no SDK. */
class KernelMethodTest {
    private static final int BYTES = 1 << 14;
    private static final Var JUMP = new Var("jump", 999, Type.I32);

    private static Stream<Kernel> kernels() {
        return IntStream.range(0, 24).mapToObj(seed -> IrParser.parseKernel(RandomKernels.text(seed, 2 + seed % 2)));
    }

    @Test
    void singleExitsChangeNoResult() {
        kernels()
                .forEach(kernel -> assertArrayEquals(
                        run(kernel, kernel.body()), run(kernel, SingleExits.of(kernel.body(), JUMP))));
    }

    @Test
    void theJvmAcceptsTheMethods() {
        kernels()
                .forEach(kernel -> KernelText.around(kernel, Dialect.OPENCL, parts -> {
                    assertEquals(
                            List.of(), ClassFile.of().verify(KernelMethod.classFile(kernel, new Intrinsics(parts))));
                    return "";
                }));
    }

    private static byte[] run(Kernel kernel, List<Stmt> body) {
        byte[] noise = new byte[BYTES];
        new Random(1).nextBytes(noise);
        SimulatedMemory memory = new SimulatedMemory();
        long out = memory.allocate(new byte[BYTES]);
        long in = memory.allocate(noise);
        Kernel changed = new Kernel(
                kernel.name(),
                kernel.position(),
                kernel.parameters(),
                kernel.arrays(),
                kernel.groupSize(),
                body,
                List.of());
        Interpreter.launch(memory, changed, 1, new long[] {out, in, out, in, 7, 3});
        return memory.contents(out);
    }
}
