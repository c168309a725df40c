package org.accrun.compiler.emit.c;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.text.IrParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only shows in the text. What the text computes is tested on devices. */
class KernelTextTest {
    private static String cuda(String parameters, String body) {
        Kernel kernel = IrParser.parseKernel("kernel k(" + parameters + ") group 64 {\n" + body + "\n}");
        return KernelText.of(kernel, Dialect.CUDA).text();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | 16 | i = sext<i64>(thread_index() *! 2); x = f64[a + i * 8]; y = f64[a + (i + 1) * 8]
            true  | 16 | j = n << 1; x = f64[a + sext<i64>(j) * 8]; y = f64[a + sext<i64>(j +! 1) * 8]
            true  | 16 | for i = 0L to sext<i64>(n) step 2 { f64[a + i * 8] = 1.0; f64[a + i * 8 + 8] = 2.0 }
            false | 16 | j = n << 1; x = f64[a + sext<i64>(j) * 8]; y = f64[a + sext<i64>(j + 1) * 8]
            false | 8  | x = f64[a]; y = f64[a + 8]
            false | 16 | x = f64[a + 8]; y = f64[a + 16]
            false | 16 | x = f64[a]; y = f64[a + 16]
            false | 16 | i = 0L; loop L1 { x = f64[a + i]; y = f64[a + i + 8]; k = i + 8; i = k }
            false | 16 | f64[a] = 1.0; f64[a + 8] = f64[a]
            false | 16 | i = 0L; i = i64[a + i * 16]; j = i64[a + i * 16 + 8]
            """)
    void mergesOnlyAlignedNeighbours(boolean merged, int alignment, String body) {
        assertEquals(merged, cuda("a:ptr align " + alignment + ", n:i32", body).contains("wide"));
    }

    @Test
    void aWrittenPointerIsNotRestrictAcrossABarrier() {
        String parameters = "a:ptr unaliased, b:ptr readonly unaliased";
        assertTrue(cuda(parameters, "f32[a] = f32[b]").contains("__restrict__ a_"));
        String synchronised = cuda(parameters, "f32[a] = f32[b]; barrier");
        assertFalse(synchronised.contains("__restrict__ a_"));
        assertTrue(synchronised.contains("__restrict__ b_"));
    }

    @Test
    void everyKernelWaitsForTheOneAheadAndOnlyABriefOneReleasesTheNext() {
        String brief = cuda("a:ptr, n:i64", "for i = 0L to n step 1 { for k = 0L to 4 step 1 { i8[a + i + k] = 0 } }");
        String slow = cuda("a:ptr, n:i64", "for i = 0L to n step 1 { for k = 0L to n step 1 { i8[a + i + k] = 0 } }");
        assertTrue(brief.contains("griddepcontrol.wait") && slow.contains("griddepcontrol.wait"));
        assertTrue(brief.contains("launch_dependents"));
        assertFalse(slow.contains("launch_dependents"));
    }

    @Test
    void aSparseGroupMaySpendRegisters() {
        assertTrue(cuda("a:ptr", "i8[a] = 0").contains("__launch_bounds__(64, 8)"));
    }

    @Test
    void unrollsOnlyShortConstantLoops() {
        assertTrue(cuda("a:ptr", "for i = 0L to 8 step 1 { i8[a + i] = 0 }").contains("#pragma unroll"));
        assertFalse(cuda("a:ptr", "for i = 0L to 800 step 1 { i8[a + i] = 0 }").contains("#pragma unroll"));
        assertFalse(
                cuda("a:ptr, n:i64", "for i = 0L to n step 1 { i8[a + i] = 0 }").contains("#pragma unroll"));
    }

    @ParameterizedTest
    @CsvSource({"true, 2747, i * -1 + 2747", "true, 2747, 2747 - i", "false, 2744, 2744 - i", "false, 2747, i + 5"})
    void keepsNvidiaFromUnrollingAnUnevenCountdown(boolean kept, int trips, String value) {
        String text = cuda("a:ptr", "for i = 0L to %d { i32[a + i * 4] = narrow<i32>(%s) }".formatted(trips, value));
        assertEquals(kept, text.contains("#pragma unroll 1"));
    }

    @Test
    void mentionsDoublesOnlyIfTheKernelHasThem() {
        for (String type : List.of("f32", "f64")) {
            Kernel kernel = IrParser.parseKernel("kernel k(a:ptr) group 1 { i32[a] = ftos<i32>(" + type + "[a]) }");
            KernelText text = KernelText.of(kernel, Dialect.OPENCL);
            assertEquals(type.equals("f64"), text.usesDoubles());
            assertEquals(type.equals("f64"), text.text().contains("double"));
        }
    }
}
