package org.accrun.frontend;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.interpret.Interpreter;
import org.accrun.compiler.interpret.SimulatedMemory;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Region;
import org.accrun.frontend.toolchain.Toolchain;
import org.accrun.frontend.toolchain.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramFileTest {
    /** Made by {@code accrun compile} of scale.c beside it. It stands for the files that users keep: never make it again. */
    private static final Path FORMAT_1 = Compiled.resource("formats/scale-1.bc");

    @TempDir
    Path directory;

    private String failure(byte[] bytes) throws IOException {
        Path file = Files.write(directory.resolve("p.bc"), bytes);
        return assertThrows(Failure.class, () -> ProgramFile.read(file))
                .getMessage()
                .replace(file + ": error: ", "");
    }

    @Test
    void format1StillRuns() {
        ProgramFile file = ProgramFile.read(FORMAT_1);
        Region region = file.program().regions().getFirst();
        SimulatedMemory memory = new SimulatedMemory();
        long values = memory.allocate(new byte[] {1, 2, 3, 4});

        new Interpreter(memory).run(region, values);

        assertArrayEquals(new byte[] {3, 6, 9, 12}, memory.contents(values));
        assertEquals("x86_64-unknown-linux-gnu", file.triple());
        assertFalse(file.needsCxxLibrary());
        assertEquals(
                Optional.of("#pragma acc parallel loop"),
                file.sourceLine("scale.c", region.position().line()));
    }

    @Test
    void damageIsNamed() throws IOException {
        byte[] good = Files.readAllBytes(FORMAT_1);
        for (int length : new int[] {0, 3, 24, 30, 100, good.length - 4}) {
            assertEquals("is truncated; copy or compile it again", failure(Arrays.copyOf(good, length)));
        }
        byte[] flipped = good.clone();
        flipped[good.length / 2] ^= 1;
        assertTrue(failure(flipped).startsWith("is damaged"));
        byte[] newer = good.clone();
        newer[28] = 3;
        assertTrue(failure(newer).startsWith("has format 3"));
        assertTrue(failure("int main() {}".getBytes(StandardCharsets.UTF_8)).startsWith("is not LLVM bitcode"));
    }

    @Test
    void plainBitcodeIsToldApart() throws IOException {
        try (Workspace workspace = new Workspace(Compiled.CACHE, Toolchain.find(System.getenv()), _ -> {})) {
            Path source = workspace.write("cpp", "int *f() { return new int; }");
            Path bitcode = workspace.make("bc", "clang", List.of("-c", "-emit-llvm"), source);
            ProgramFile file = ProgramFile.read(bitcode);

            assertTrue(file.isPlain());
            assertTrue(file.needsCxxLibrary());
            assertEquals(Program.EMPTY, file.program());
            assertTrue(failure(Arrays.copyOf(Files.readAllBytes(bitcode), 1000)).startsWith("is truncated"));
        }
    }
}
