package org.accrun.compiler.ir.text;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IrTextTest {
    private static final String PROGRAM = """
            symbol table = constant 64 "const int[16]"
            symbol _ZL1g = scalar 4 "int" named "g"
            symbol "f.1"
            region parallel(a:ptr = pointer 8 "float *", n:ptr = scalar 4 "int") @"a b.c":3:1 {
              reduction(add "sum", f64[a], 4)
              $7:ptr = allocate 16
              loop L1 @4:5 acc independent gang vector dim(2) collapse(2) tile(8, 0) reduction(fmax "m", f32[$7]) {
                if i.3:i32 >= i32[n @5:2@"b.h":9 "n" 4] {
                  break L1
                } else {
                  continue L1
                }
              }
              block L2 {
                block.9:i8 = narrow<i8>(i.3) -! -1
                "x.addr".10:f32 = call "f.1"(1L, 2.5f, &table) @7
                call (ptr[a])()
              }
              print "%d \\"\\u00e9\\"\\n"(device_type()) @8:1
              trap "no"
              return
            }
            function "f.1"(x:i64, y:f32, p:ptr): f32 named "f" {
              old:f32 = atomic add f32[p], 1.0E-5
              seen:i64 = compare_exchange i64[p + 8 "p" 8], 0, x
              x = 4L * (x + 1) - (x - udiv(x, 3)) << 2
              return select(ult(x, 2) & p != 0, 0x7fc00001:f32, fma(y, -0.0, old) / 3.0)
            }
            """;

    private static final String KERNEL = """
            kernel sum(a:ptr align 16 readonly unaliased, n:i64) group 64 {
              array tile:group_ptr 512
              s:f64 = 0.0
              for i:i64 = sext<i64>(thread_index()) to n step 64 acc independent reduction(add, s) {
                s = s + f64[a + i *! 8]
              }
              t:f64 = shuffle s, 16
              barrier
              f64[tile] = t
              call f()
            }
            function f() {
            }
            """;

    @Test
    void printsWhatItParsed() {
        assertEquals(PROGRAM, IrPrinter.print(IrParser.parseProgram(PROGRAM)));
        assertEquals(KERNEL, IrPrinter.print(IrParser.parseKernel(KERNEL)));
    }

    @Test
    void infersTypesOfTargetsAndLiterals() {
        assertEquals(
                IrParser.parseBody("x:f32 = 2.0f * y:f32 + 1.0f"),
                IrParser.parseBody("x = 2 * y:f32 + 1; # a comment"));
    }

    @Test
    void everyOperatorKeepsEveryTypeAndConstant() {
        for (Type type : Type.values()) {
            List<Expr> operands = new ArrayList<>(List.of(new Var("v", 1, type), new Var("", 2, Type.I16)));
            for (long bits : new long[] {0, -1, 1, Long.MIN_VALUE, 0x3fb999999999999aL}) {
                operands.add(new Expr.Const(type, bits));
            }
            operands.add(new Expr.Const(Type.I32, 3));
            List<Stmt> body = new ArrayList<>();
            for (Expr a : operands) {
                for (Expr b : operands) {
                    for (BinaryOp op : BinaryOp.values()) {
                        body.add(new Stmt.Return(new Expr.Binary(op, a, new Expr.Binary(op, b, a, true))));
                    }
                    for (CompareOp op : CompareOp.values()) {
                        body.add(new Stmt.Return(new Expr.Compare(op, a, b)));
                    }
                    body.add(new Stmt.Store(new Expr.Offset(a, b), new Expr.Select(a, b, a), Access.INTERNAL));
                    body.add(new Stmt.Assign(new Var("if", 3, type), b));
                }
            }
            assertEquals(body, IrParser.parseBody(IrPrinter.print(body)));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "x = y",
                "x = 1 +",
                "if true {",
                "trap \"open",
                "x = nothing(1)",
                "x = 1.5:i32",
                "}",
                "x = 1; $0 = 2",
                "break L"
            })
    void malformedTextIsAFailure(String text) {
        assertTrue(assertThrows(Failure.class, () -> IrParser.parseBody(text))
                .getMessage()
                .contains("line 1"));
    }

    @Test
    void nestingIsLimited() {
        int allowed = IrParser.MAX_NESTING - 2;
        assertEquals(
                1,
                IrParser.parseBody("if true {".repeat(allowed) + "}".repeat(allowed))
                        .size());
        for (String text :
                List.of("if true {".repeat(100_000), "x = " + "(".repeat(100_000), "x = 1" + " + 1".repeat(100_000))) {
            assertTrue(assertThrows(Failure.class, () -> IrParser.parseBody(text))
                    .getMessage()
                    .contains("nested"));
        }
    }
}
