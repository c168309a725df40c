package org.accrun.multicore;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.emit.c.Dialect;
import org.accrun.compiler.emit.c.KernelText;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.text.IrParser;
import org.accrun.compiler.ir.verify.Verifier;
import org.accrun.runtime.device.DeviceOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeCompilerTest {
    private static final Kernel STORE = IrParser.parseKernel("kernel k(p:ptr) { i32[p] = 7 }");

    /** Whole numbers, so that a sum is exact in any order, and among them NaNs, which an extreme ignores. */
    @Test
    void reductionsThatMayBeReorderedKeepTheirValues() {
        int count = 300;
        ByteBuffer data = ByteBuffer.allocate(24 * count).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < count; i++) {
            data.putDouble(8 * i, i * 37 % 19 - 30)
                    .putFloat(8 * count + 4 * i, i % 5 == 0 ? Float.NaN : i * 11 % 23 - 9);
        }
        Kernel kernel = IrParser.parseKernel("""
                kernel k(d:ptr, n:i64) {
                  f = d + 2400; out = d + 4800
                  s = 5.0; p = 1.0; high = -99.0; low = 99.0f; top = -50.0f
                  for i = 0L to n acc independent reduction(add, s) reduction(mul, p) reduction(fmax, high) reduction(fmin, low) reduction(fmax, top) {
                    x = f64[d + i * 8]; y = f32[f + i * 4]
                    s = s + x
                    if x > -13.0 { p = p * -2.0 }
                    if x > high { high = x }
                    low = fmin(low, y); top = fmax(y, top)
                  }
                  f64[out] = s; f64[out + 8] = p; f64[out + 16] = high; f32[out + 24] = low; f32[out + 28] = top
                }""");
        for (int n : new int[] {0, 1, 3, count}) {
            Comparison.checkNatively(kernel, 1, data.array(), n);
        }
    }

    /** An address and a flag cross the inner loops, a bound changes between them, and a value is read before its next assignment. */
    @Test
    void aLoopThatMovesInsideItsInnerLoopsKeepsEachIterationsValues() {
        ByteBuffer data = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < 1 << 13; i++) {
            data.putInt(4 * i, i * 37 % 19 - 9);
        }
        Kernel kernel = IrParser.parseKernel("""
                kernel k(w:ptr, n:i64) {
                  total = 0
                  for j = 3L to n acc independent reduction(add, total) {
                    p = w + j * 4; odd = i32[p] > 0; s = 0; width = 1L; before = 0L; at = 0L
                    for l = 0L to 3 {
                      s = s + narrow<i32>(before + at)
                      before = l * 5; at = j + l
                      q = p + l * 2800
                      for k = 0L to width { v = i32[q + k * 2800]; if odd { s = s * 3 + v } else { s = s - v } }
                      width = width * 2
                      if n > 100 { for m = 0L to l { total = total + i32[q + m * 4] } }
                    }
                    for own = 0L to j % 3 { s = s + 1 }
                    i32[p + 40000] = s
                  }
                  i32[w + 60000] = total
                }""");
        Kernel prepared = LaneLoops.apply(kernel);
        Verifier.verify(prepared);
        assertFalse(prepared.arrays().isEmpty());
        for (int n : new int[] {0, 50, 600}) {
            Comparison.checkNatively(kernel, 1, data.array(), n);
        }
    }

    @Test
    void aLoopOfManyAlternativesIsLeftToTheCompilersJudgement() {
        String side = "f64[p + i * 8] = f64[q + i * 8] / 3.0 + f64[q + i * 8 + 8] / 5.0";
        assertTrue(isForcedIntoVectors("if i > 0 { " + side + " }"));
        assertFalse(isForcedIntoVectors(("if i == n { " + side + " } else { ").repeat(8) + side + " }".repeat(8)));
    }

    private static boolean isForcedIntoVectors(String body) {
        Kernel kernel = IrParser.parseKernel(
                "kernel k(p:ptr, q:ptr, n:i64) { for i = 0L to n acc independent { " + body + " } }");
        return KernelText.of(LaneLoops.apply(kernel), Dialect.CPU)
                .text()
                .lines()
                .anyMatch(line -> line.strip().equals("ITERATIONS_DO_NOT_MEET"));
    }

    @Test
    void aKernelOfManyLoopsStaysBytecode() {
        String loop = "for i = 0L to n { i32[p + i * 4] = 7 }\n";
        assertTrue(NativeCompiler.suits(IrParser.parseKernel("kernel k(p:ptr, n:i64) {" + loop.repeat(200) + "}")));
        assertFalse(NativeCompiler.suits(IrParser.parseKernel("kernel k(p:ptr, n:i64) {" + loop.repeat(201) + "}")));
    }

    @Test
    void aSecondRunFindsTheLibraryInTheCache(@TempDir Path directory) throws IOException {
        Path log = directory.resolve("log");
        Path wrapper = Files.writeString(
                directory.resolve("my cc"), "#!/bin/sh\necho ran >> '" + log + "'\nexec clang-19 \"$@\"\n");
        assertTrue(wrapper.toFile().setExecutable(true));
        for (int run = 0; run < 2; run++) {
            assertEquals(
                    "my cc",
                    compiler(wrapper.toString(), directory).compile(STORE).route());
        }
        assertEquals(List.of("ran"), Files.readAllLines(log));
    }

    @Test
    void aCompilerThatFailsOrIsMissingIsNamed(@TempDir Path directory) {
        assertTrue(String.valueOf(assertThrows(
                                Failure.class,
                                () -> compiler("/bin/false", directory).compile(STORE))
                        .getMessage())
                .contains("cannot make a library with /bin/false"));
        assertTrue(String.valueOf(assertThrows(Failure.class, () -> compiler("absent", directory))
                        .getMessage())
                .contains("ACCRUN_KERNEL_CC is 'absent'"));
        assertEquals(
                Optional.empty(), NativeCompiler.find(Map.of(NativeCompiler.VARIABLE, "none"), DeviceOptions.DEFAULT));
    }

    private static NativeCompiler compiler(String name, Path cache) {
        return NativeCompiler.find(Map.of(NativeCompiler.VARIABLE, name), new DeviceOptions(cache, 0, false))
                .orElseThrow();
    }
}
