package org.accrun.tests;

import static org.accrun.tests.ToolSession.assertInOrder;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** GPUs and drivers that are not at hand, through the stand-ins in tests/projects/drivers. A library that cannot be loaded hides the real one. */
class OtherGpusTest {
    private static final String RESULT = "990000 2475 199\n";

    @TempDir
    Path directory;

    private Shell shell;

    @BeforeEach
    void hideTheRealOnes() throws Exception {
        shell = new Shell(
                directory,
                Map.of(
                        "DRIVERS",
                        Path.of("projects/drivers").toAbsolutePath().toString(),
                        "LD_LIBRARY_PATH",
                        directory.toString(),
                        "CUDA_HOME",
                        directory.toString(),
                        "TORNADOVM_HOME",
                        ""));
        shell.succeed("""
                echo 'extern int absent; int *p = &absent;' | clang-19 -shared -fPIC -x c -o libcuda.so.1 -
                cp libcuda.so.1 libOpenCL.so.1
                cp libcuda.so.1 libnvidia-opencl.so.1
                """);
    }

    @Test
    void theCardChoosesItsCompiler() throws Exception {
        shell.succeed("""
                clang-19 -shared -fPIC -o libcuda.so.1 "$DRIVERS"/cuda.c
                clang-19 -shared -fPIC -DMAJOR=13 -DARCHITECTURES=75,90 -o libnvrtc.so.13 "$DRIVERS"/nvrtc.c
                clang-19 -shared -fPIC -DMAJOR=12 -DARCHITECTURES=52,90 -o libnvrtc.so.12 "$DRIVERS"/nvrtc.c
                """);
        for (int card : new int[] {52, 120}) {
            assertInOrder(
                    shell.succeed("DRIVER=13000 CARD=" + card + " accrun devices")
                            .output(),
                    "cuda:0 Stand-in",
                    "<- auto",
                    "opencl");
        }
        Outcome idle = shell.succeed("DRIVER=13000 CARD=30 accrun \"$DRIVERS\"/rows.c");
        assertEquals(RESULT, idle.output());
        assertInOrder(
                idle.errors(),
                "warning: regions run on the CPU, since the GPU cannot be used",
                "(sm_30); install the CUDA 12 toolkit");
        assertEquals(1, idle.errors().lines().count(), idle.errors());
    }

    @Test
    void cudaSpillsParametersAndSplitsGroups() throws Exception {
        Outcome outcome = shell.run("""
                clang-19 -shared -fPIC -o libcuda.so.1 "$DRIVERS"/cuda.c
                clang-19 -shared -fPIC -DMAJOR=12 -DARCHITECTURES=52 -o libnvrtc.so.12 "$DRIVERS"/nvrtc.c
                GROUP=48 accrun --device=cuda "$DRIVERS"/wide.c
                """);
        assertInOrder(
                outcome.errors(),
                "32 groups of 32, whose last argument leads to 1.5",
                "32 groups of 32, whose last argument leads to 2.5",
                "wide.c:24",
                "the device's driver allows it 48");
    }

    @Test
    void threadsKeepTheirNumbersInSplitGroups() throws Exception {
        wrapOpenCl("groups.c");
        Outcome outcome = shell.run("accrun --device=opencl \"$DRIVERS\"/wide.c");
        assertEquals("0\n", outcome.output());
        assertInOrder(outcome.errors(), "wide.c:24", "the device's driver allows it 48");
    }

    /** Puts the functions of a stand-in in front of those of the system's loader. */
    private void wrapOpenCl(String standIn) throws Exception {
        shell.succeed("STAND_IN=" + standIn + "\n" + """
                clang-19 -shared -o libsystem.so -x c /dev/null
                clang-19 -shared -fPIC -o libOpenCL.so.1 "$DRIVERS/$STAND_IN" -L. -Wl,--no-as-needed -lsystem
                ln -sf "$(clang-19 -print-file-name=libOpenCL.so.1)" libsystem.so
                """);
    }

    @Test
    void aGpuNeedsNeitherSharedMemoryNorDouble() throws Exception {
        wrapOpenCl("opencl.c");
        Outcome outcome = shell.succeed("accrun --report run.json \"$DRIVERS\"/rows.c");
        assertEquals(RESULT, outcome.output());
        assertInOrder(
                outcome.errors(), "rows.c:13", "note: this region computes with double", "one thread of the host");
        assertInOrder(Files.readString(directory.resolve("run.json")), "\"route\": \"opencl-c\"");
    }

    @Test
    void nvidiasDriverNeedsNoLoader() throws Exception {
        shell.succeed("clang-19 -shared -o libnvidia-opencl.so.1 -Wl,--no-as-needed -l:libpocl.so.2 -x c /dev/null");
        assertEquals(
                RESULT,
                shell.succeed("accrun --device=opencl \"$DRIVERS\"/rows.c").output());
    }
}
