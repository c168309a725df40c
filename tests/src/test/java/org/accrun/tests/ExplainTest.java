package org.accrun.tests;

import static org.accrun.tests.ToolSession.accrun;
import static org.accrun.tests.ToolSession.assertInOrder;
import static org.accrun.tests.ToolSession.write;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ExplainTest {
    @BeforeAll
    static void writeProgram() throws IOException {
        write("loops.c", ("\uFEFF" + """
                #include <stdlib.h>
                struct Body { double x, y, z, mass; };
                void work(int n, int k, int lo, double *a, double *b, struct Body *body, int *at) {
                    double total = 0, last = 1;
                    /* for (;;) in a comment */ do { b[0] = '{'; } while (b[1] < 0);
                #pragma acc parallel loop \\
                        copyin(a[0:n])
                    for (int i = lo; i < n; i++) total += a[i] * b[i + 1];
                #pragma acc kernels
                    {
                        for (int i = 1; i < n; i++) a[i] = a[i - 1] + 1;
                        for (int i = 0; i < n; i++) b[i] = last = last / 2 + b[i];
                        for (int i = 0; i < n; i++) a[at[i]] = i;
                        for (int i = 0; i < n; i++) a[i] = a[i + k];
                        for (int i = 0; i < n; i++) body[i].mass = b[i] < 0 ? rand() : 1;
                    }
                    b[0] = total;
                }
                """).replace("\n", "\r\n"));
    }

    @Test
    void oneFileOfAProgramIsEnough() throws Exception {
        write("part.c", """
                extern double scale;
                #pragma acc declare create(scale)
                void report(void);
                void work(int n, double *a) {
                    double t;
                #pragma acc kernels
                    for (int i = 0; i < n; i++) t = a[i], a[i] = t * t * scale;
                    report();
                }
                struct Table { int count; double value[64]; };
                void look(struct Table *table, double *b) {
                #pragma acc parallel loop default(present)
                    for (int i = 0; i < 64; i++) b[i] = 0;
                #pragma acc parallel loop
                    for (int i = 0; i < 64; i++) table->value[i] = 0;
                }
                """);
        Outcome outcome = accrun("explain", "--gpu", "part.c");
        assertEquals(0, outcome.status(), outcome.errors());
        assertInOrder(outcome.output(), "`copyin(n) private(t)`", "parallel", "`present(b)`", "`copy(table[0:1])`");
    }

    @Test
    void eachLoopGetsItsVerdict() throws Exception {
        Outcome outcome = accrun("explain", "--gpu", "loops.c");
        assertEquals(0, outcome.status(), outcome.errors());
        assertInOrder(
                outcome.output(),
                "5 |",
                "on the host",
                "6 |",
                "inferred: `copy(total) firstprivate(lo, n)`",
                "`copyin(b[2:4095])`",
                "8 |",
                "parallel: + reduction on total",
                "to neighbouring threads",
                "`reduction(+:total)`",
                "shown for lo = 1, n = 4096",
                "11 |",
                "in order: one iteration writes an element of `a`",
                "try: write the new values of `a` to a second array",
                "12 |",
                "in order: `last` is carried",
                "13 |",
                "in order: a subscript is not linear",
                "try: add `#pragma acc loop independent`",
                "14 |",
                "parallel",
                "(they do not for k = 1)",
                "15 |",
                "stops: if this is reached",
                "rand");
        assertEquals(1, outcome.output().split("on the host", -1).length - 1, outcome.output());
    }

    @Test
    void givenValuesDecide() throws Exception {
        assertInOrder(
                accrun("explain", "--device=multicore", "--assume", "k=2", "loops.c")
                        .output(),
                "14 |",
                "in order",
                "15 |");
        assertInOrder(accrun("explain", "--gpu", "--assume", "m=2", "loops.c").errors(), "error", "'m'", "k, lo, n");
    }

    @Test
    void aRowMayBeLongerThanItsLoop() throws Exception {
        String output = accrun("explain", "--gpu", write("rows.c", """
            struct Box { double *data; int width, height; };
            void fill(struct Box b, int nx, int ny, int nz) {
            #pragma acc parallel loop collapse(3)
                for (int k = 0; k < nz + 2; k++)
                    for (int j = 0; j < ny + 2; j++)
                        for (int i = 0; i < nx + 2; i++) b.data[i + b.width * (j + (long) b.height * k)] += i;
            #pragma acc kernels
                for (int j = 1; j < ny; j++) b.data[j * nx] = b.data[(j - 1) * nx];
            #pragma acc serial
                for (int j = 0; j < ny; j++) {}
            }
            """)).output();
        assertInOrder(
                output,
                "4 |",
                "^ parallel",
                "5 |",
                "^ parallel",
                "6 |",
                "^ parallel",
                "8 |",
                "^ in order",
                "whether that is so; it is for nx = 4096",
                "10 |",
                "^ no loop");
    }

    @Test
    void aLargeProgramIsSummedUp() throws Exception {
        String plain = "#pragma acc kernels\nfor (int i = 0; i < n; i++) a[i] += 1;\n";
        write(
                "large.c",
                "void many(int n, float *a) {\n" + plain.repeat(12) + "}\nvoid scan(int n, float *a) {\n"
                        + plain.replace("+= 1", "+= a[i - 1]") + "}\n");
        assertInOrder(
                accrun("explain", "--gpu", "large.c").output(),
                "13 regions. Loops: 12 parallel, 1 in order",
                "On one thread (1) large.c:29: one iteration writes");
        for (String part : List.of("scan", "large.c:28")) {
            String output =
                    accrun("explain", "--gpu", "--only", part, "large.c").output();
            assertInOrder(output, "29 |", "^ in order");
            assertFalse(output.contains("^ parallel"), output);
        }
        assertEquals(13, accrun("explain", "--gpu", "--all", "large.c").output().split("\\^ parallel", -1).length);
        assertInOrder(
                accrun("explain", "--only", "absent", "large.c").errors(),
                "error: no file, function or line",
                "'absent'");
    }

    @Test
    void showsTheIrAndTheKernels() throws Exception {
        assertInOrder(
                accrun("explain", "--gpu", "--ir", "--kernel", "loops.c").output(),
                "region parallel(",
                "the nest at loops.c:8",
                "the kernel for loops.c:8",
                "__global__",
                "loops_c_8");
    }
}
