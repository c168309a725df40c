package org.accrun.compiler.ir.verify;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.text.IrParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifierTest {
    private static Kernel kernel(String body) {
        return IrParser.parseKernel("kernel k(p:ptr, n:i32) {" + body + "}\nfunction f(x:i32): i32 { return x }");
    }

    @Test
    void acceptsAWellFormedKernel() {
        org.junit.jupiter.api.Assertions.assertDoesNotThrow(() -> Verifier.verify(kernel("""
                array a:group_ptr 8
                for i = 0 to n { block L1 { if i > 2 { break L1 }; r:i32 = call f(i); i32[a] = r } }
                for i = 0 to n { loop L2 { old = atomic add f32[p], stof<f32>(i); continue L2 } }
                barrier
                """)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x = n + 1L | types
            x = udiv(1.0, 2.0) | types
            x = sext<i8>(n) | types
            x = bool[p] | types
            if n { } | types
            x = atomic and f32[p], 1.0 | types
            x:i32 = 1; x:i64 = 1 | two types
            n = 1 | assigns
            m = n; for i = 0 to m { m = 1 } | assigns
            for i = 0 to n { i = 1 } | assigns
            for i = 0 to n { }; x = i | read after
            for i = 0 to n step 0 { } | step
            block L1 { for i = 0 to n { break L1 } } | leaves a counted
            for i = 0 to n { return } | leaves a counted
            block L1 { continue L1 } | no loop
            block L1 { }; loop L1 { } | twice
            call f(1L) | arguments
            call g() | no such function
            call (p)() | pointer
            return 1 | result
            x = &f | symbol
            x = device_type() | question
            x = f80[p] | f80
            trap "no" | may not hold
            """)
    void namesTheBreach(String body, String expected) {
        String message = assertThrows(IllegalStateException.class, () -> Verifier.verify(kernel(body)))
                .getMessage();
        assertTrue(message.contains(expected), message);
    }

    @Test
    void aProgramHasNoBarriers() {
        Program program = IrParser.parseProgram("region serial(p = scalar) { reduction(add, i32[p]); barrier }");
        assertTrue(assertThrows(IllegalStateException.class, () -> Verifier.verify(program))
                .getMessage()
                .contains("only a kernel"));
    }
}
