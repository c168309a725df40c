package org.accrun.tools.advice;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.data.Section;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What keeps advice from changing a result. */
class SafetyTest {
    private static final String AROUND = """
            #define AT(i) a[i]
            #define HALF(x) ((x) / 2)
            void peek(int n, double *p) { total += p[n]; }
            void launch(int n,
                        double *p) {
            #pragma acc parallel loop
                for (int i = 0; i < n; i++) p[i] = 0;
            }
            void global(void) { a[0] = 1; }
            void member(struct Grid *g) { g->u[0] = 1; }
            double twice(double x) { return 2 * x; }
            void solve(int n) {
                double *row = &a[n], *other;
                for (int t = 0; t < n; t++) {
                    %s
                }
            }""";

    @TempDir
    private Path directory;

    private static String uses(Texts texts, int loop, String array) {
        HostUses uses = HostUses.of(texts.sources(), texts.file(), texts.loopAt(loop), array);
        return Stream.concat(uses.lines.stream().map(line -> String.valueOf(line.line())), uses.unknown.stream())
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            a       | launch(n, a); /* a[0] */ puts("a[0]");      | ~~
            a       | other = a; a = b; b = other; launch(n, b);  | ~~
            a       | a[t] = 0;                                   | 15
            a       | total += *a;                                | 15
            a       | *row = 0;                                   | 15
            a       | AT(t) = 0;                                  | 15
            a       | other = a; a = b; b = other; b[0] = 0;      | 15
            a       | launch(n, a); peek(twice(n), a);            | 3
            a       | global();                                   | 9
            a       | memset(a, 0, sizeof(a));                    | 15
            a       | elsewhere(n, a);                            | elsewhere
            grid->u | launch(grid->n, grid->u);                   | ~~
            grid->u | member(grid);                               | 10
            """)
    void theHostsUsesOfAnArrayAreFound(String array, String body, String expected) throws IOException {
        assertEquals(expected, uses(Texts.of(directory.resolve("a.c"), AROUND.formatted(body)), 14, array));
    }

    @ParameterizedTest
    @CsvSource({"'', true", "a = b, false", "call show, false"})
    void inFortranTooTheHostMustDoNothing(String host, boolean merged) throws IOException {
        Texts texts = Texts.of(
                directory.resolve("a.f90"),
                "do t = 1, n\n" + host + "\n!$acc kernels\na = 1\n!$acc end kernels\nend do");
        assertEquals(merged, SmallRegions.mergedLoop(texts.file(), 3).isPresent());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"b = 0 | 1", "allocate(b(t), A(t)) | 0", "call move_alloc(b, a) | 0", "allocate(b(t)) | 1"})
    void anArrayIsNotMappedAroundTheLoopThatAllocatesIt(String host, int places) throws IOException {
        Texts texts = Texts.of(
                directory.resolve("a.f90"),
                "do t = 1, n\n" + host + "\n!$acc kernels\na = 1\n!$acc end kernels\nend do");
        Position region = new Position(texts.file().name(), 3, 1);
        assertEquals(
                places,
                Placement.of(texts.sources(), region, new Section("a", region, 4096, 800, 4096, 8))
                        .size());
    }

    @Test
    void fortransCallsAreFollowedOverContinuedLines() throws IOException {
        Texts texts = Texts.of(directory.resolve("a.f90"), """
            SUBROUTINE Sweep(n, &
                             x, y)
              real x(n)
              real :: y(n)
              !$acc kernels
              x = y
              !$acc end kernels
              print *, sum(y)
            END SUBROUTINE
            program p
              do t = 1, 9
                call sweep(size(a), A, &
                           b)
                call other(c)
              end do
            end program""");
        assertEquals("", uses(texts, 11, "a"));
        assertEquals("8", uses(texts, 11, "b"));
        assertEquals("other", uses(texts, 11, "c"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            new[t] = fmax(HALF(twice(t)), sqrtf(t)); | ~~
            printf("%d", t);                         | calls `printf`
            std::cout << t;                          | uses `cout`
            if (a[t] < 0) return;                    | can be left by a jump
            launch(t, a);                            | has directives
            """)
    void onlyALoopThatADeviceCanRunIsOffered(String body, String expected) throws IOException {
        Texts texts = Texts.of(directory.resolve("a.c"), AROUND.formatted(body));
        Offloadable code = new Offloadable(texts.sources(), HostText.of(texts.file(), texts.loopAt(14)));
        assertEquals(
                expected,
                code.hasDirectives() ? "has directives" : code.obstacle().orElse(""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            copy(a[0:8]) reduction(+:s) |           | true
            private(scratch)            |           | false
            copyin(a[0:8])              |           | false
            async                       |           | false
            present(a[0:8])             | a[0] = t; | false
            """)
    void regionsAreMergedOnlyWhereNoClauseOrHostCodeMatters(String clauses, String host, boolean merged)
            throws IOException {
        String body = (host == null ? "" : host) + "\n#pragma acc parallel loop " + clauses + "\nfor (;;) a[0] = 1;";
        Texts texts = Texts.of(directory.resolve("a.c"), AROUND.formatted(body));
        assertEquals(merged, SmallRegions.mergedLoop(texts.file(), 16).isPresent());
    }
}
