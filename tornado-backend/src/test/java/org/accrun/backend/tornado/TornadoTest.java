package org.accrun.backend.tornado;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.backend.conformance.Buffer;
import org.accrun.backend.conformance.Conformance;
import org.accrun.backend.conformance.Differential;
import org.accrun.backend.conformance.Operations;
import org.accrun.backend.conformance.OperatorTable;
import org.accrun.backend.conformance.SampleKernels;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.text.IrParser;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.device.DeviceQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledIfEnvironmentVariable(named = "TORNADOVM_HOME", matches = ".+")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TornadoTest {
    /** {@code -Daccrun.tornado.kernels=2000} searches longer, as a change to what is trusted calls for. */
    private static final int RANDOM_KERNELS = Integer.getInteger("accrun.tornado.kernels", 16);

    private static final int OPERATIONS_PER_METHOD = 100;

    private final TornadoBackend backend = new TornadoBackend();
    private Device device;

    @BeforeAll
    void open() {
        assertFalse(backend.survey().devices().isEmpty(), backend.survey().missing());
        device = backend.open(0, DeviceOptions.DEFAULT);
    }

    @AfterAll
    void close() {
        device.close();
    }

    @TestFactory
    Stream<DynamicContainer> conforms() {
        return Conformance.tests(backend);
    }

    @Test
    void everyOperationIsRightAsBytecode() {
        List<Expr> all = Stream.of(Operations.ofIntegers(), Operations.ofFloats(), Operations.ofLibm())
                .flatMap(List::stream)
                .toList();
        for (int from = 0; from < all.size(); from += OPERATIONS_PER_METHOD) {
            List<Expr> some = all.subList(from, Math.min(all.size(), from + OPERATIONS_PER_METHOD));
            assertEquals(TornadoContext.BYTECODE, OperatorTable.check(device, some), some::toString);
        }
    }

    @Test
    void randomKernelsAreRightAndMostlyBytecode() {
        long translated = IntStream.range(0, RANDOM_KERNELS)
                .mapToObj(seed -> IrParser.parseKernel(RandomKernels.text(seed, 2 + seed % 2)))
                .filter(kernel -> Differential.check(device, kernel).equals(TornadoContext.BYTECODE))
                .count();
        assertTrue(translated >= RANDOM_KERNELS * 3 / 4, translated + " went as bytecode");
    }

    @Test
    void parametersOfEveryTypeArriveWhole() {
        Kernel kernel = IrParser.parseKernel("""
                kernel dot(a:ptr unaliased, in:ptr, b:ptr unaliased, yes:bool, c:ptr unaliased, n:i32, e:ptr unaliased,
                           l:i64, f:f32, d:f64) group 1 {
                  i32[a] = select(yes, n, 0); i64[b + 8] = l; f32[c + 16] = f; f64[e + 24] = d
                }
                """);
        assertEquals(TornadoContext.BYTECODE, Differential.check(device, kernel));
    }

    /** Left to itself, TornadoVM's compiler gets each of these wrong. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "x = t; y = 1; for i = 0 to (n & 7) +! 1 step 1 { y = x; x = i *! i }; r = y",
                "r = narrow<i32>((sext<i64>(t & 15) -! 9) / 4)",
                "r = zext<i32>(stof<f32>(t) / stof<f32>(t) <= 2.0)",
                "r = narrow<i32>(ftos<i64>(stof<f64>(t) * 1.0E9) >> 32)",
                "r = zext<i32>(zext<i64>(t) < zext<i64>(n))",
                "x = t -! 8; r = 0; if x >= 0 { if x < 5 { r = 1 } }",
                "r = zext<i32>(t -! 8 < 0)",
                "x = 1; y = 2; r = t; for i = 0 to (n & 7) +! 1 step 1 { z = x; x = y; y = r; r = z }",
                "r = t; loop L1 { r = r +! 3; if r > 20 { break L1 } }",
                "r = zext<i32>(t + 2147483640 > t)"
            })
    void whatItWouldMiscompileIsRightAsBytecode(String body) {
        Kernel kernel = IrParser.parseKernel("""
                kernel k(out:ptr, in:ptr, n:i32) group 16 {
                  t = thread_index(); %s
                  i32[out + sext<i64>(group_index() *! 16 +! t) * 4] = r
                }
                """.formatted(body));
        assertEquals(TornadoContext.BYTECODE, Differential.check(device, kernel));
    }

    @Test
    void bytecodeReachesFurtherThanAnInt() {
        CompiledKernel kernel = device.compile(
                IrParser.parseKernel("kernel k(a:ptr, i:i64) group 1 { i32[a + i * 4] = i32[a + i * 4] +! 1 }"));
        DeviceQueue queue = device.newQueue();
        try (Buffer buffer = new Buffer(device, queue, new byte[4])) {
            for (long lower : new long[] {0, 1L << 30, 1L << 32, 5}) {
                queue.launch(kernel, 1, new long[] {buffer.address() - 4 * lower, lower});
            }
            assertEquals(4, buffer.read().getInt());
            assertEquals(TornadoContext.BYTECODE, kernel.route());
        }
    }

    @Test
    void aKernelWithFunctionsGoesAsTextAndSaysWhy() {
        Kernel kernel = SampleKernels.all().stream()
                .filter(sample -> !sample.functions().isEmpty() && SampleKernels.suits(sample, device.target()))
                .findFirst()
                .orElseThrow();
        CompiledKernel compiled = device.compile(kernel);
        assertEquals(TornadoContext.PREBUILT, compiled.route());
        assertTrue(compiled.source().endsWith("// Not translated: it calls functions\n"), compiled::source);
    }

    @Test
    void aCopyThatTheDriverRefusesIsNoticed() {
        try (Device own = backend.open(0, DeviceOptions.DEFAULT)) {
            DeviceQueue queue = own.newQueue();
            long host = own.allocatePinned(8);
            assertThrows(Failure.class, () -> {
                queue.copyToDevice(0, host, 8);
                queue.finish();
            });
        }
    }

    @Test
    void takesOnlyTheMemoryThatItIsGiven() {
        try (Device small = backend.open(0, DeviceOptions.DEFAULT, "3")) {
            assertNotEquals(0, small.allocate(2 << 20));
            assertEquals(0, small.allocate(2 << 20));
        }
        for (String wrong : List.of("", "0", "1G", "9999999999")) {
            String message = assertThrows(Failure.class, () -> backend.open(0, DeviceOptions.DEFAULT, wrong))
                    .getMessage();
            assertTrue(message.contains(TornadoBackend.MEMORY_VARIABLE), message);
        }
    }
}
