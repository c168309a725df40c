package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs examples/halo.c on whichever MPI is installed, with the ranks talking through shared memory. */
class MpiTest {
    @Test
    void twoRanksGiveTheResultOfOne(@TempDir Path directory) throws Exception {
        Shell shell = new Shell(
                directory,
                Map.of(
                        "HALO", Path.of("../examples/halo.c").toAbsolutePath().toString(),
                        "UCX_TLS", "self,sm",
                        "OMPI_MCA_btl", "self,vader",
                        "OMPI_MCA_rmaps_base_oversubscribe", "1",
                        "OMPI_MCA_mpi_yield_when_idle", "1",
                        "OMPI_ALLOW_RUN_AS_ROOT", "1",
                        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"));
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
