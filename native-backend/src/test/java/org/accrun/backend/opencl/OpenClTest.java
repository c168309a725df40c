package org.accrun.backend.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.accrun.backend.conformance.Conformance;
import org.accrun.backend.conformance.Differential;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.text.IrParser;
import org.accrun.runtime.device.Backend;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceOptions;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class OpenClTest {
    private final Backend backend = new OpenClBackend();

    @TestFactory
    Stream<DynamicContainer> conforms() {
        assertFalse(backend.survey().devices().isEmpty(), backend.survey().missing());
        return Conformance.tests(backend);
    }

    @Test
    void aCachedKernelGivesTheSameResult(@TempDir Path cache) throws IOException {
        Kernel kernel = IrParser.parseKernel("kernel k(out:ptr, in:ptr) group 1 { i32[out] = i32[in] * 3 }");
        for (int run = 0; run < 2; run++) {
            try (Device device = backend.open(0, new DeviceOptions(cache, 0, false))) {
                Differential.check(device, kernel);
            }
        }
        try (Stream<Path> entries = Files.list(cache)) {
            assertEquals(1, entries.count());
        }
    }

    @Test
    void aKernelThatDoesNotCompileCarriesTheLog() {
        Kernel kernel = IrParser.parseKernel("kernel k() group 1 { call absent() }");
        try (Device device = backend.open(0, DeviceOptions.DEFAULT)) {
            String message = assertThrows(IllegalStateException.class, () -> device.compile(kernel))
                    .getMessage();
            assertTrue(message.contains("error") && message.contains("absent"), message);
        }
    }
}
