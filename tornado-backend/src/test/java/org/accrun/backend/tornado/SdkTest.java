package org.accrun.backend.tornado;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.accrun.compiler.diagnostic.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SdkTest {
    @Test
    void saysHowToGetTheSdk(@TempDir Path empty) {
        for (String home : new String[] {
            null, "", empty.toString(), empty.resolve("absent").toString()
        }) {
            String message = assertThrows(Failure.class, () -> Sdk.start(home)).getMessage();
            assertTrue(message.contains("TORNADOVM_HOME") && message.contains("tornadovm.org"), message);
        }
    }
}
