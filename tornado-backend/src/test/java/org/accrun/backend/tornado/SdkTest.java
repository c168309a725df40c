package org.accrun.backend.tornado;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SdkTest {
    @Test
    void saysHowToGetTheSdk(@TempDir Path empty) {
        for (String home : new String[] {
            null, "", empty.toString(), empty.resolve("absent").toString()
        }) {
            String message =
                    assertThrows(Failure.class, () -> SdkDevice.all(home)).getMessage();
            assertTrue(message.contains("TORNADOVM_HOME") && message.contains("tornadovm.org"), message);
        }
    }

    @Test
    void namesTheBackEndsThatItCanUse(@TempDir Path home) throws IOException {
        Path jars = Files.createDirectories(home.resolve("share/java/tornado"));
        Files.createFile(jars.resolve("tornado-drivers-ptx-5.2.0-jdk25.jar"));
        String message = assertThrows(Failure.class, () -> Sdk.drivers(home)).getMessage();
        assertTrue(message.contains("get the CUDA or OpenCL SDK"), message);
        Files.createFile(jars.resolve("tornado-drivers-opencl-5.2.0-jdk25.jar"));
        Files.createFile(jars.resolve("tornado-drivers-cuda-5.2.0-jdk25.jar"));
        assertEquals(List.of(SdkDriver.CUDA, SdkDriver.OPENCL), Sdk.drivers(home));
    }
}
