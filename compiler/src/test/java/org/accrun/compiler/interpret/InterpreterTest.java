package org.accrun.compiler.interpret;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.util.Collections;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.text.IrParser;
import org.accrun.compiler.ir.verify.Verifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class InterpreterTest {
    private final SimulatedMemory memory = new SimulatedMemory();

    private long run(String body) {
        return new Interpreter(memory).run(IrParser.parseBody(body), List.of());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            127:i8 + 1; -128:i8
            udiv(-2:i8, 3); 84:i8
            -7 % 3; -1
            5 / 0; 0
            -1:i16 >>> 12; 15:i16
            umin(-1, 2); 2
            ult(1L, -1); true
            sext<i32>(true); -1
            zext<i64>(-1); 4294967295L
            utof<f64>(-1L); 1.8446744073709552E19
            ftou<i64>(1.0E19); -8446744073709551616L
            stof<f32>(1152921573326323713L); 1.1529216E18f
            fmin(0x7fc00000:f32, 2.0); 2.0f
            0.0 / 0.0 != 0.0 / 0.0; true
            0.0 == -0.0; true
            round(-2.5); -3.0
            round(0.49999999999999994); 0.0
            pow(1.0, 0.0 / 0.0); 1.0
            log2(8.0f); 3.0f
            tgamma(5.0); 24.0
            leading_zeros(1); 31
            population_count(-1); 32
            """)
    void computesAsCDoes(String expression, String expected) {
        assertEquals(run("return " + expected), run("return " + expression));
        assertEquals(run("return " + expected), onHost("x = " + expression));
    }

    /** The value that {@link Formula} leaves in the variable of the first statement. */
    private static long onHost(String body) {
        List<Stmt> statements = IrParser.parseBody(body);
        Frame frame = new Frame();
        Formula.of(statements).evaluate(frame, (_, _) -> 0);
        return frame.get(((Stmt.Assign) statements.getFirst()).target());
    }

    @Test
    void theHostStepsALoopAsTheOracleDoes() {
        String body = "sum = 0L; for i = 1L to 10L step 3L { if i != 4L { sum = sum + i } }";
        assertEquals(8, run(body + "; return sum"));
        assertEquals(8, onHost(body));
    }

    /** The table's line for it is all that the evaluator needs. */
    @ParameterizedTest
    @EnumSource
    @SuppressWarnings("restricted")
    void eachFunctionOfLibmAgreesWithC(MathFunction function) throws Throwable {
        if (!MathFunction.isInLibm(function.word())) {
            assertEquals(MathFunction.Source.OPERATOR, function.source());
            return;
        }
        List<Double> operands = List.of(function == MathFunction.ACOSH ? 1.625 : 0.625, -2.75, 0.5);
        Linker linker = Linker.nativeLinker();
        double expected = (double) linker.downcallHandle(
                        linker.defaultLookup().findOrThrow(function.word()),
                        FunctionDescriptor.of(
                                ValueLayout.JAVA_DOUBLE,
                                Collections.nCopies(function.arity(), ValueLayout.JAVA_DOUBLE)
                                        .toArray(MemoryLayout[]::new)))
                .invokeWithArguments(operands.subList(0, function.arity()));
        long[] bits = operands.stream().mapToLong(Double::doubleToRawLongBits).toArray();
        assertEquals(
                expected,
                Double.longBitsToDouble(Arithmetic.apply(function, Type.F64, bits[0], bits[1], bits[2])),
                function.rounds() ? 4 * Math.ulp(expected) : 0);
    }

    @Test
    void followsJumpsAndRecursion() {
        Program program = IrParser.parseProgram("""
                function sum(n:i32): i32 {
                  total = 0; i = 0
                  loop L1 {
                    i = i + 1
                    block L2 { if i > n { break L1 }; if i % 2 == 1 { break L2 }; continue L1 }
                    r:i32 = call factorial(i)
                    total = total + r
                  }
                  return total
                }
                function factorial(n:i32): i32 {
                  if n == 0 { return 1 }
                  own = allocate 4
                  i32[own] = n
                  r:i32 = call factorial(n - 1)
                  return r * i32[own]
                }
                """);
        Verifier.verify(program);
        assertEquals(
                1 + 6 + 120,
                new Interpreter(memory, program.functions(), Surroundings.NONE)
                        .call(program.functions().getFirst(), 6));
    }

    @Test
    void keepsExtendedNumbers() {
        assertEquals(0xc000, run("p = allocate 16; f80[p] = -3.0; return zext<i32>(i16[p + 8])"));
        for (String value : List.of("0.1", "-0.0", "4.9E-324", "1.0E308", "0x7ff0000000000000")) {
            assertEquals(
                    run("return " + value + ":f64"), run("p = allocate 16; f80[p] = " + value + "; return f80[p]"));
        }
    }

    @Test
    void threadsCooperate() {
        Kernel kernel = IrParser.parseKernel("""
                kernel k(out:ptr) group 4 {
                  array shared:group_ptr 16
                  t = thread_index()
                  other = shuffle t + 10 * group_index(), 1
                  i32[shared + sext<i64>(t) * 4] = other
                  barrier
                  old = atomic add i32[out], i32[shared + sext<i64>(3 - t) * 4] * t
                }
                """);
        long out = memory.allocate(new byte[4]);
        Interpreter.launch(memory, kernel, 2, out);
        assertEquals((3 + 3) + (13 + 20 + 33), memory.load(out, 4, Access.INTERNAL));
    }

    @Test
    void reportsFaults() {
        Kernel divergent = IrParser.parseKernel("kernel k() group 2 { if thread_index() == 0 { barrier } }");
        assertThrows(IllegalStateException.class, () -> Interpreter.launch(memory, divergent, 1));
        assertThrows(Failure.class, () -> run("p = allocate 4; return i32[p + 4]"));
        assertEquals(
                "f.c:3: error: why",
                assertThrows(Failure.class, () -> run("trap \"why\" @\"f.c\":3"))
                        .getMessage());
    }
}
