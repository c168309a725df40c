package org.accrun.frontend.rewrite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RewriterTest {
    private static final String PARAMETERS =
            "# 1 \"a.c\"\nvoid f(int n, double *a, double m[8][n], double s, int i) {\n";

    private final List<Diagnostic> warnings = new ArrayList<>();

    /** The body starts on line 2. A tilde stands for a line break. */
    private String rewrite(String body, boolean cplusplus) {
        return Rewriter.rewrite(PARAMETERS + body.replace('~', '\n') + "\n}\n", cplusplus, false, warnings::add);
    }

    /** The rewritten function, without the line changes that place the user's expressions. */
    private String flat(String body) {
        String text = rewrite(body, false);
        return text.substring(text.indexOf("void f("))
                .replaceAll("\n#line \\d+\n *", "")
                .replaceAll("\\s+", " ");
    }

    private static String clang(String text, String... flags) throws IOException {
        List<String> command =
                new ArrayList<>(List.of("clang-19", "-fopenmp", "-fsyntax-only", "-fno-caret-diagnostics"));
        command.addAll(List.of(flags));
        command.add("-");
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (OutputStream input = process.getOutputStream()) {
            input.write(text.getBytes(StandardCharsets.ISO_8859_1));
        }
        return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    @Test
    void describesADirectiveToTheRuntime() {
        String code =
                flat("#pragma acc parallel loop copyin(readonly: a[1:n]) wait(devnum:0:1,2) private(s)~for (;;);");
        assertTrue(
                code.contains("\"parallel 2 13 a.c\\ncopyin,readonly 44 7 a\\ndevnum 52 1\\nwait 52 2\\nscope "), code);
        assertTrue(code.contains("__accrun_region(0, \"a.c\", 2, 13);"), code);
    }

    @Test
    void takesANoBreakSpaceInCodeForABlank() {
        assertTrue(flat("#pragma acc loop~\u00c2\u00a0for\u00c2\u00a0(;;);").contains("__accrun_loop(1, "));
    }

    @Test
    void marksALoopDirectlyBeforeItsKeyword() {
        String code =
                flat("#pragma unroll~#pragma acc loop gang independent tile(4,*)~#pragma GCC ivdep~for (;;) for (;;);");
        assertTrue(
                code.contains(
                        "__accrun_loop(1, \"independent gang\"); _Pragma(\"clang loop pipeline_initiation_interval(1)\") for"),
                code);
        assertFalse(code.contains("#pragma"), code);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            if (n) s = 1; else if (i) { s = 2; } else s = 3;
            for (;;) while (n) if (i) s = 1;
            do s++; while (s < 3);
            again: switch (n) case 1 ? 2 : 3: default: s = ({ 1; });
            a = (double[]) {1, 2};
            try { g(); } catch (int) {} catch (...) {}
            [[likely]] if constexpr (1) [&] { s = 1; }();
            """)
    void findsTheEndOfAStatement(String statement) {
        String code = flat("#pragma acc data~" + statement + "~next();");
        assertTrue(code.contains(statement + " } next();"), code);
    }

    @Test
    void declaresOnlyCountersThatComeFromOutside() {
        assertTrue(flat("#pragma acc loop~for (i = 0; i < n; i++);").contains("{ __typeof__(i) i; {"));
        assertTrue(flat("#pragma acc loop~for (; i < n; ++i);").contains(" i = __accrun_"));
        assertFalse(flat("#pragma acc loop~for (int k = i; k < n; k++, i++);").contains("__typeof__"));
    }

    @Test
    void anArrayParameterKeepsItsExtentUntilItChanges() {
        assertTrue(flat("#pragma acc update self(m)").contains("update_self 25 7 m"));
        assertTrue(flat("m++;~#pragma acc update self(m)").contains("update_self 25 3 m"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            "#pragma acc loop~while (n);"                             | 2:13: error: this directive must be followed by a 'for' loop
            "#pragma acc data"                                        | 2:13: error: 'data' must be followed by a statement
            "#pragma acc loop collapse(3)~for (;;) for (;;);"         | 2:18: error: 'collapse' needs 3 nested loops, but there are only 2
            "#pragma acc serial~{~#pragma acc kernels loop~for(;;);}" | 4:13: error: 'kernels loop' cannot be inside a compute construct
            "#pragma acc loop~#pragma acc loop~for (;;);"             | 3:13: error: this loop already has a directive
            "if (n)~#pragma acc wait~n++;"                            | 3:13: error: 'wait' cannot be the body
            "#pragma acc loop private(p->x)~for (;;);"                | 2:26: error: 'p->x' cannot be private
            "#pragma acc\u00c2\u00a0kernels~;"                        | 2: error: this directive has a no-break space
            "\u00c2\u00a0 #pragma acc kernels~;"                       | 2: error: this directive has a no-break space
            "#pragma acc loop private(s) reduction(+:s)~for (;;);"    | 2:26: error: 's' is in both
            "}~#pragma acc wait~void g() {"                           | 3:13: error: 'wait' must be inside a function
            "}~#pragma acc declare copy(x)~void g() {"                | 3:21: error: 'copy' is not allowed
            "#pragma acc routine(g) seq"                              | 2:21: error: no function named 'g'
            "#pragma acc serial~n++"                                  | 3:4: error: expected ';'

            """)
    void refusesAMisplacedDirective(String body, String message) {
        String found = assertThrows(Failure.class, () -> rewrite(body, false)).getMessage();
        assertTrue(found.startsWith("a.c:" + message), found);
    }

    @Test
    void limitsNestingButNotLength() {
        assertThrows(Failure.class, () -> rewrite("#pragma acc data~".repeat(5000) + ";", false));
        assertThrows(Failure.class, () -> rewrite("#pragma acc data~" + "if (n) ".repeat(50_000) + ";", false));
        assertTrue(flat("#pragma acc data~" + "if (n) ; else ".repeat(50_000) + "n++;")
                .endsWith("n++; } } "));
    }

    @Test
    void openMpThatNeedsATeamIsLeftToClang() {
        String code = flat("#pragma omp parallel for~for (;;) {~#pragma omp critical~s++;~#pragma omp simd~for (;;);}");
        assertFalse(code.contains("__accrun_region"), code);
        assertTrue(code.contains("#pragma omp critical"), code);
        assertEquals(List.of(), warnings);
    }

    @ParameterizedTest
    @ValueSource(strings = {"c89", "c23", "c++11", "c++23"})
    void compilesWithoutWarnings(String standard) throws IOException {
        boolean cplusplus = standard.contains("+");
        String text = rewrite("""
                double t[2][2];
                #pragma acc declare create(t)
                #pragma acc data copy(a[0:n], m) if(n)
                #pragma acc host_data use_device(a, s)
                #pragma acc parallel loop reduction(max: s, t) private(a[1:n]) tile(n) async
                for (i = 0; i < n; i++) {
                #pragma acc cache(m[i][0:2])
                #pragma acc atomic
                    m[0][0] = m[0][0] + a[i] - 1;
                }
                #pragma omp parallel for lastprivate(s)
                for (i = 0; i < n; i++) s = i;
                #pragma omp task firstprivate(t)
                t[0][0] = 1;
                """, cplusplus);
        assertEquals("", clang(text, "-x", cplusplus ? "c++" : "c", "-std=" + standard, "-Wall", "-Wextra"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            "#pragma acc update self(a[0:size])"                  | 2:29 | undeclared identifier 'size'
            "#pragma acc loop private(s)~for (;;) s = typo;"      | 3:14 | undeclared identifier 'typo'
            "#pragma acc loop reduction(+:a)~for (;;);"           | 2:30 | the reduction '+:a' needs a number
            "#pragma acc loop reduction(^:s)~for (;;);"           | 2:30 | the reduction '^:s' needs integers
            """)
    void clangPointsAtTheUsersText(String body, String place, String message) throws IOException {
        String output = clang(rewrite(body, false), "-x", "c");
        assertTrue(output.startsWith("a.c:" + place + ": error: ") && output.contains(message), output);
    }

    @Test
    void declaresTheRuntimeAsItsHeaderDoes() throws IOException {
        String header = "src/main/resources/org/accrun/frontend/include/accrun_abi.h";
        assertEquals("", clang(rewrite("#pragma acc wait", false), "-x", "c", "-include", header));
    }
}
