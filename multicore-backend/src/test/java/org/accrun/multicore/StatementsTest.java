package org.accrun.multicore;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.classfile.ClassFile;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.CodeAttribute;
import java.util.List;
import java.util.Random;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.text.IrParser;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementsTest {
    private static JvmKernel check(String kernel, int groups, long... scalars) {
        byte[] data = new byte[256];
        new Random(1).nextBytes(data);
        Comparison.check(Abilities.PLAIN, IrParser.parseKernel(kernel), groups, data, scalars);
        if (NativeCompiler.suits(IrParser.parseKernel(kernel)) && kernel.length() < 1 << 16) {
            Comparison.checkNatively(IrParser.parseKernel(kernel), groups, data, scalars);
        }
        return Comparison.check(Comparison.EAGER, IrParser.parseKernel(kernel), groups, data, scalars);
    }

    @Test
    void jumpsCallsAndParameters() {
        JvmKernel kernel = check("""
                kernel k(p:ptr, n:i32, small:i8, x:f32, y:f64) {
                  total = thread_index() + group_count(); i = 0
                  loop L1 {
                    i = i + 1
                    block L2 { if i > n { break L1 }; if i % 2 == 1 { break L2 }; continue L1 }
                    r:i32 = call factorial(i)
                    call factorial(1)
                    for j = i to n * 2 step i { total = total + r * j }
                  }
                  own = p + sext<i64>(group_index()) * 32
                  i32[own] = total; i8[own + 4] = small; f64[own + 8] = resize<f64>(x) + y; f32[own + 16] = 0xffc00001
                  unused = n / (n - n)
                  if n > 0 { return }
                  i32[own] = 0
                }
                function factorial(n:i32): i32 { if n == 0 { return 1 } else { r:i32 = call factorial(n - 1); return r * n } }
                """, 7, 6, -3, Arithmetic.bitsOf(Type.F32, -1.5), Arithmetic.bitsOf(Type.F64, 0.1));
        assertTrue(kernel.source().contains("imul"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"i8", "i16", "i32", "i64"})
    void atomicsReturnWhatWasThere(String type) {
        int bytes = Integer.parseInt(type.substring(1)) / 8;
        StringBuilder body = new StringBuilder();
        for (AtomicOp op : AtomicOp.values()) {
            int slot = List.of(AtomicOp.values()).indexOf(op);
            body.append(
                    "old = atomic %s T[p + %d], -77; T[p + %d] = old\n".formatted(op, slot * bytes, 128 + slot * 8));
        }
        body.append(
                "old = compare_exchange T[p + 88], 1, 2; T[p + 96] = old; old = compare_exchange T[p + 88], old, -3");
        check("kernel k(p:ptr) {" + body.toString().replace("T[", type + "[") + "}", 1);
    }

    @Test
    void atomicsLoseNoUpdate() {
        Comparison.check(Comparison.EAGER, IrParser.parseKernel("""
                kernel k(p:ptr) {
                  for i = 0 to 10001 {
                    a = atomic add i8[p + 1], 1; b = atomic add i16[p + 2], 3; c = atomic add i32[p + 4], i
                    d = atomic add f32[p + 8], -1.0; e = atomic add f64[p + 16], 0.5; f = atomic smax i32[p + 24], i + group_index()
                  }
                }
                """), 5, new byte[32]);
    }

    @Test
    void longBodiesBecomeMethodsThatTheJvmCompiles() {
        StringBuilder body = new StringBuilder(
                "x0 = seed; real = 0.5f; for round = 0 to 2 { real = real * 3.0 }; k = 0; loop L1 { k = k + 1; block L2 {\n");
        for (int i = 1; i <= 5000; i++) {
            body.append("x%d = x%d * %d + udiv(x%d, i64[p + %d] | 1)\n"
                    .formatted(i, i - 1, 1_000_000_007L * i, i / 2, i % 16 * 8));
            if (i % 700 == 0) {
                body.append("if k > %d { x0 = x0 + kept%d:i64 }; kept%d = x%d; real = real + 1.0\n"
                        .formatted(i / 700, i, i, i));
                body.append("if k == %d { %s }\n".formatted(i / 700, i % 1400 == 0 ? "break L2" : "continue L1"));
            }
        }
        body.append("if k > 8 { return x5000")
                .append(" + x7 * 3".repeat(400))
                .append(" + ftos<i64>(real) } }; x0 = x0 + 1 }");
        JvmKernel kernel = check(
                "kernel k(p:ptr) { r:i64 = call f(p, 3L); i64[p] = r }\nfunction f(p:ptr, seed:i64): i64 {" + body
                        + "}",
                1);
        for (byte[] bytes : kernel.classes()) {
            for (MethodModel method : ClassFile.of().parse(bytes).methods()) {
                assertTrue(((CodeAttribute) method.code().orElseThrow()).codeLength() < 8000);
            }
        }
    }

    @Test
    void aLongSwitchFindsItsCase() {
        int cases = 300;
        StringBuilder body = new StringBuilder("s = 0; for n = 0 to " + cases + " step 7 {");
        for (int i = cases; i >= 0; i--) {
            body.append("block L").append(i).append(" {");
        }
        for (int i = 0; i < cases; i++) {
            body.append("if n == %d { break L%d }\n".formatted(i, i));
        }
        for (int i = 0; i < cases; i++) {
            body.append("}; s = s * 3 + %d; break L%d\n".formatted(i, cases));
        }
        check("kernel k(p:ptr) {" + body + "} }; i32[p] = s }", 1);
    }

    @Test
    void endlessRecursionIsAFailure() {
        try (Device device = new MulticoreBackend().open(0, new DeviceOptions(null, 2, false))) {
            CompiledKernel kernel =
                    device.compile(IrParser.parseKernel("kernel k() { call f() }\nfunction f() { call f() }"));
            assertThrows(Failure.class, () -> device.newQueue().launch(kernel, 2, new long[0]));
        }
    }
}
