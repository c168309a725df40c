package org.accrun.tests;

import static org.accrun.tests.ToolSession.accrun;
import static org.accrun.tests.ToolSession.assertInOrder;
import static org.accrun.tests.ToolSession.explore;
import static org.accrun.tests.ToolSession.file;
import static org.accrun.tests.ToolSession.write;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tools and the messages, for Fortran. */
class FortranTest {
    private static final String GRID = """
            program grid ! \u00e9tape
              real :: a(40, 0:39)
              integer :: i, j
              !$acc parallel loop collapse(2) &
              !$acc copyout(a)
              do j = 0, 39
                do i = 1, 40
                  a(i, j) = i + j
                end do
              end do
              print '(i0)', nint(sum(a))
            end program
            """;

    @Test
    void aFileAsPeopleSaveItRunsAndIsPatched() throws Exception {
        Files.deleteIfExists(file("grid.patch"));
        Files.writeString(
                file("my grid.f90"), "\u00ef\u00bb\u00bf" + GRID.replace("\n", "\r\n"), StandardCharsets.ISO_8859_1);
        Outcome outcome = explore(
                "run\ncapture 4\nreplay opencl tile=8x4\npatch grid.patch\n", "--device=multicore", "my grid.f90");
        assertInOrder(outcome.output(), "64000", "Captured launch 1 of my grid.f90:4", "tile=8x4", "same");
        String patch = Files.readString(file("grid.patch"), StandardCharsets.ISO_8859_1);
        assertInOrder(patch, "- !$acc parallel loop collapse(2) &", "+ !$acc parallel loop &", "+ !$acc& tile(8, 4)");
        assertTrue(patch.contains("\u00e9tape\r\n"), patch);
    }

    @Test
    void checkSpeaksOfDeclaredBounds() throws Exception {
        Outcome outcome = accrun("--check", write("stale.f90", """
                program stale
                  integer :: i, bins(0:6)
                  real(8), allocatable :: b(:,:)
                  allocate(b(-1:3, 100), source=0d0)
                  bins = 0
                  !$acc data copyin(b)
                  !$acc parallel loop
                  do i = 1, 100
                    b(2, i) = i
                    bins(mod(i, 7)) = bins(mod(i, 7)) + 1
                  end do
                  print *, b(2, 5)
                  !$acc end data
                end program
                """));
        assertEquals(1, outcome.status());
        assertInOrder(
                outcome.errors(),
                "stale.f90:10",
                "the same element of `bins`; put `!$acc atomic`",
                "stale.f90:12",
                "the host reads `b(2,5)`",
                "`!$acc update self(b(-1:3,1:100))`");
    }

    @Test
    void explainGivesAVerdictOnEachLoop() throws Exception {
        Outcome outcome = accrun("explain", write("sweep.f90", """
                subroutine sweep(a, b)
                  real :: a(:), b(:)
                  integer :: i
                  !$acc kernels
                  do i = 2, size(a)
                    a(i) = a(i - 1) + b(i)
                  end do
                  b = 0
                  !$acc end kernels
                end subroutine
                """));
        assertInOrder(outcome.output(), "do i = 2, size(a)", "^ in order", "b = 0", "^ parallel");
    }

    @Test
    void badInputIsNamed() throws Exception {
        write("other.mod", "GFORTRAN module version '15\n");
        Map<String, String> causes = Map.of(
                "call x(", "bad.f90:2:7: error: Unmatched '('",
                "use absent", "bad.f90:2:5: error: there is no module 'absent'; add its source",
                "use cudafor", "it is nvfortran's own",
                "use other", "if another compiler made it");
        for (Map.Entry<String, String> cause : causes.entrySet()) {
            Outcome outcome = accrun("-I.", write("bad.f90", "program bad\n" + cause.getKey() + "\nend\n"));
            assertEquals(1, outcome.status());
            assertInOrder(outcome.errors(), cause.getValue());
        }
        Files.writeString(file("wide.f90"), GRID, StandardCharsets.UTF_16);
        assertEquals(
                "wide.f90:1:1: error: this file seems to be in UTF-16, which flang cannot read; save it as UTF-8\n",
                accrun("wide.f90").errors());
    }

    @Test
    void openMpIsDroppedOnlyWhereNoOtherFileCanRelyOnIt() throws Exception {
        String both = """
            subroutine clear(a)
              real :: a(100)
              !$omp %s
              !$acc parallel loop
              do i = 1, 100
                a(i) = 0
              end do
            end subroutine
            """;
        Outcome whole = accrun("explain", write("whole.f90", both.formatted("parallel do")));
        assertEquals(0, whole.status());
        assertInOrder(whole.errors(), "warning: OpenMP's directives in this file are ignored");
        Outcome orphaned = accrun("explain", write("orphaned.f90", both.formatted("do")));
        assertEquals(1, orphaned.status());
        assertInOrder(orphaned.errors(), "error", "orphaned.f90:3: note", "-fno-openmp");
        assertEquals(0, accrun("explain", "-fno-openmp", "orphaned.f90").status());
    }

    @Test
    void anErrorInANativeProgramKeepsWhatItHasWritten(@TempDir Path directory) throws Exception {
        Files.writeString(directory.resolve("absent.f90"), """
                real :: a(100)
                open(10, file='log.txt')
                write(10, '(a)') 'kept'
                !$acc update self(a)
                end
                """);
        Outcome outcome =
                new Shell(directory, Map.of("ACC_DEVICE_TYPE", "opencl")).run("accrun fc absent.f90; ./a.out");
        assertInOrder(outcome.errors(), "absent.f90:4", "not present");
        assertEquals("kept\n", Files.readString(directory.resolve("log.txt")));
    }

    @Test
    void onlyCompilingNeedsFlang(@TempDir Path directory) throws Exception {
        Files.writeString(directory.resolve("grid.f90"), GRID);
        new Shell(directory, Map.of()).succeed("accrun compile -o grid.bc grid.f90");
        Shell without = new Shell(directory, Map.of("ACCRUN_FLANG", "/absent"));
        assertEquals("64000\n", without.succeed("accrun grid.bc").output());
        assertInOrder(without.run("accrun fc -c grid.f90").errors(), "not flang 22");
    }
}
