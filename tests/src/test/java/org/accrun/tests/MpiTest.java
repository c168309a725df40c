package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs examples/halo.c and tests/projects/fortran on whichever MPI is installed, with the ranks talking through shared memory. */
class MpiTest {
    private static Shell shell(Path directory) {
        return new Shell(
                directory,
                Map.of(
                        "HALO", Path.of("../examples/halo.c").toAbsolutePath().toString(),
                        "RING", Path.of("projects/fortran").toAbsolutePath().toString(),
                        "UCX_TLS", "self,sm",
                        "OMPI_MCA_btl", "self,vader",
                        "OMPI_MCA_rmaps_base_oversubscribe", "1",
                        "OMPI_MCA_mpi_yield_when_idle", "1",
                        "OMPI_ALLOW_RUN_AS_ROOT", "1",
                        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"));
    }

    @Test
    void cmakeFindsOpenAccOpenMpAndMpiForFortran(@TempDir Path directory) throws Exception {
        Shell shell = shell(directory);
        shell.succeed("FC='accrun fc' cmake -B . -S \"$RING\" && make");
        assertEquals("15150.0000002 2\n", shell.succeed("mpirun -n 2 ./ring").output());
        assertEquals(
                "15150.0000002 2\n",
                shell.succeed("accrun compile -r8 \"$RING\"/ring.F90 \"$RING\"/cells.f; mpirun -n 2 accrun program.bc")
                        .output());
    }

    @Test
    void exploreRunsAProgramAgain(@TempDir Path directory) throws Exception {
        Files.writeString(
                directory.resolve("rank.c"),
                "#include <mpi.h>\nint main(void) { int n; MPI_Init(0, 0); MPI_Comm_size(MPI_COMM_WORLD, &n); return n + MPI_Finalize(); }");
        String output = shell(directory)
                .succeed("printf 'run\\nrun\\n' | accrun explore --device=host rank.c -lmpi")
                .output();
        assertEquals(2, output.split("ended with status 1", -1).length - 1, output);
    }

    @Test
    void dataStaysOnTheDeviceBetweenCalls(@TempDir Path directory) throws Exception {
        Shell shell = shell(directory);
        shell.succeed("MPICH_FC='accrun fc' OMPI_FC='accrun fc' mpif90 -stdpar -o resident \"$RING\"/resident.f90");
        for (String program : List.of("./resident", "\"$RING\"/resident.f90")) {
            // As gfortran's build prints.
            assertEquals(4, fieldsMoved(directory, program, "926\n"));
        }
    }

    @Test
    void aBufferIsCopiedAtOnceOnlyWhileItIsReceived(@TempDir Path directory) throws Exception {
        Shell shell = shell(directory);
        shell.succeed("accrun cc -o pending \"$RING\"/../pending.c -lmpi");
        for (String program : List.of("./pending", "\"$RING\"/../pending.c -lmpi")) {
            // As gcc's build prints.
            assertTrue(
                    fieldsMoved(directory, program, "45999322\n") < 20,
                    "a copy each way for each of the 44 kernels would make 88");
        }
    }

    /** Runs a program on two ranks, checks what it prints, and gives how many times the first copied 200,000 doubles. */
    private static long fieldsMoved(Path directory, String program, String expected) throws Exception {
        assertEquals(
                expected,
                shell(directory)
                        .succeed("mpirun -n 2 accrun --device=opencl --report run.json " + program)
                        .output());
        return JsonParser.parseString(Files.readString(directory.resolve("run.0.json")))
                        .getAsJsonObject()
                        .getAsJsonArray("transfers")
                        .asList()
                        .stream()
                        .mapToLong(transfer ->
                                transfer.getAsJsonObject().get("bytes").getAsLong())
                        .sum()
                / 1_600_000;
    }

    @Test
    void twoRanksGiveTheResultOfOne(@TempDir Path directory) throws Exception {
        Shell shell = shell(directory);
        String one = shell.succeed("accrun cc -acc=host -o halo \"$HALO\" -lmpi; mpirun -n 1 ./halo 64 20")
                .output();
        String two = shell.succeed("mpirun -n 2 accrun --device=multicore --report run.json \"$HALO\" -lmpi -- 64 20")
                .output();
        // As gcc's build prints.
        assertEquals("64 x 64, 20 steps: checksum 5572873061\n", one);
        assertEquals(one, two);
        for (int rank = 0; rank < 2; rank++) {
            JsonObject report = JsonParser.parseString(Files.readString(directory.resolve("run." + rank + ".json")))
                    .getAsJsonObject();
            assertEquals(rank, report.get("rank").getAsInt());
            assertEquals(
                    JsonParser.parseString("{multicore: 20}"),
                    report.getAsJsonArray("regions").get(0).getAsJsonObject().get("launches"));
        }
    }
}
