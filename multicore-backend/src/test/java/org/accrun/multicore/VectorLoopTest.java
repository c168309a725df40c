package org.accrun.multicore;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.text.IrParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The data are small whole numbers, so that a sum is exact in any order. */
class VectorLoopTest {
    private static final int SIZE = 2400;

    private static int vectorLoops(Abilities abilities, String body) {
        assumeTrue(abilities.vectorBytes() >= 32);
        ByteBuffer data = ByteBuffer.allocate(SIZE * 24).order(ByteOrder.LITTLE_ENDIAN);
        Random random = new Random(2);
        for (int i = 0; i < SIZE; i++) {
            data.putDouble(8 * i, random.nextInt(19) - 9)
                    .putFloat(8 * SIZE + 4 * i, random.nextInt(19) - 9)
                    .putInt(12 * SIZE + 4 * i, random.nextInt(19) - 9);
        }
        Kernel kernel = IrParser.parseKernel("kernel k(d:ptr, n:i64) { f = d + %d; w = d + %d; out = d + %d; %s }"
                .formatted(8 * SIZE, 12 * SIZE, 16 * SIZE, body));
        int loops = 0;
        for (int n : new int[] {0, 3, 64, 2311}) {
            loops = Comparison.check(abilities, kernel, 1, data.array(), n).vectorLoopCount();
        }
        if (abilities.equals(Comparison.EAGER) && body.contains("for k")) {
            Comparison.checkNatively(kernel, 1, data.array(), 777);
        }
        return loops;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "for i = 1L to n acc independent { f64[out + i * 8] = f64[d + (i - 1) * 8] + f64[d] * stof<f64>(n) }",
                "for i = 1 to narrow<i32>(n) acc independent { j = sext<i64>(i -! 1) << 2; i32[out + j] = i32[w + j] + i * 3 }",
                "s = 5.0; m = -20.0f; x = 1; for i = 0L to n acc independent reduction(add, s) reduction(fmax, m) reduction(xor, x) { s = s + f64[d + i * 8]; m = fmax(m, f32[f + i * 4]); x = x ^ i32[w + i * 4] }; f64[out] = s; f32[out + 8] = m; i32[out + 12] = x",
                "m = 99; c = 0L; for i = 0L to n acc independent reduction(smin, m) reduction(add, c) { v = i32[w + i * 4]; if v < m { m = v }; if v > 0 { c = c + i } }; i32[out] = m; i64[out + 8] = c",
                "for i = 0L to n acc independent { t = 1.0; b = false; if i > 0 { t = f64[d + (i - 1) * 8]; if t > 2.0 { b = true } else { f64[out + i * 8] = f64[d] } }; if b & n > 5 { f64[out + i * 8] = t } }",
                "for i = 0L to n acc independent { if f64[d + i * 8] > 50.0 { f64[out + i * 8] = f64[0] } }",
                "for i = 0L to n acc independent { s = 0.0f; for k = 0L to 9 acc independent reduction(add, s) { s = s + f32[f + k * 16] * f32[f + (k + i) * 4] }; f32[out + i * 4] = s }",
                "s = 0; for i = 0L to n acc independent reduction(add, s) { b = i8[w + i]; i16[out + i * 2] = zext<i16>(b) * 3; s = s + sext<i32>(b) }; i32[out + 9000] = s",
                "m = 0:i8; for i = 0L to n acc independent reduction(umax, m) { m = umax(m, i8[d + i]); i8[out + i] = narrow<i8>(i) }; i8[out + 9000] = m",
                "for i = 0L to n acc independent { i32[out + i * 4] = zext<i32>(narrow<i8>(i * 3)) }",
                "for i = 0L to n / 3 acc independent { x = f32[f + i * 12]; s = 0.0f; for k = 0L to 5 { s = s + x * f32[f + k * 8] }; f32[out + i * 16] = s }",
                "for i = 0L to n / 3 acc independent { s = 0.0f; for k = 0L to n % 7 { p = f + i * 12; x = f32[p + 4]; s = s + x * f32[f + k * 8] }; f32[out + i * 4] = s }",
                "last = 0; for i = 0L to n acc independent { last = i32[w + i * 4] * 2 }; i32[out] = last",
                "for i = 0 to narrow<i32>(n) acc independent { i32[out + zext<i64>(i + 1) * 4] = i }",
                "for i = 0 to narrow<i32>(n) acc independent { i64[out + sext<i64>(i) * 8] = zext<i64>(i - 9) + sext<i64>(i + 2147483600) }"
            })
    void vectorises(String body) {
        assertEquals(1, vectorLoops(Comparison.EAGER, body));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "for i = 1L to n { f64[d + i * 8] = f64[d + (i - 1) * 8] }",
                "for i = 0L to n acc independent { f32[out + i * 8] = 1.0 }",
                "for i = 0L to n acc independent { f32[d] = f32[f + i * 4]; s = 0.0f; for k = 0L to 2 { s = s + f32[d + k * 4] }; f32[out + i * 4] = s }",
                "for i = 0L to n acc independent { i32[out + i * 4] = i32[w + i * 4] / 3 }",
                "last = 0L; for i = 0L to n acc independent { if i32[w + i * 4] > 7 { last = i } }; i64[out] = last"
            })
    void leavesScalar(String body) {
        assertEquals(0, vectorLoops(Comparison.EAGER, body));
    }

    @Test
    void changesToVectorsWithinALaunch() {
        Abilities abilities = new Abilities(true, Comparison.EAGER.vectorBytes(), 50_000);
        assertEquals(
                1,
                vectorLoops(
                        abilities,
                        "for r = 0 to 4 { for i = 0L to n acc independent { f64[d + i * 8] = f64[d + i * 8] + 1.0 } }"));
    }
}
