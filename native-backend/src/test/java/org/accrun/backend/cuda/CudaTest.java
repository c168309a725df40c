package org.accrun.backend.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.backend.conformance.Conformance;
import org.accrun.backend.conformance.Operations;
import org.accrun.backend.conformance.OperatorTable;
import org.accrun.backend.conformance.SampleKernels;
import org.accrun.compiler.emit.c.Dialect;
import org.accrun.compiler.emit.c.KernelText;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.Backend;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class CudaTest {
    private static final int ANY_DRIVER = 20;

    private final Backend backend = new CudaBackend();

    @TestFactory
    Stream<DynamicContainer> conforms() {
        Backend.Survey survey = backend.survey();
        assumeTrue(!survey.devices().isEmpty(), survey.missing());
        return Conformance.tests(backend);
    }

    @Test
    void theSurveyFindsAGpuOrSaysWhyNot() {
        Backend.Survey survey = backend.survey();
        assertEquals(survey.devices().isEmpty(), survey.missing().contains("NVIDIA"));
    }

    /** This needs the toolkit, but no GPU. */
    @Test
    void nvrtcCompilesEveryKindOfKernel() {
        Optional<Nvrtc> nvrtc = Nvrtc.installed(ANY_DRIVER).findFirst();
        assumeTrue(nvrtc.isPresent(), "no NVRTC");
        List<Kernel> kernels = new ArrayList<>(SampleKernels.all());
        Stream.of(Operations.ofIntegers(), Operations.ofFloats(), Operations.ofLibm())
                .forEach(operations -> kernels.add(OperatorTable.kernel(operations)));
        // The oldest GPU that this release knows, and one that it does not.
        Nvrtc.Output oldest = IntStream.range(50, 100)
                .mapToObj(nvrtc.get()::outputFor)
                .flatMap(Optional::stream)
                .findFirst()
                .orElseThrow();
        Nvrtc.Output future = nvrtc.get().outputFor(990).orElseThrow();
        for (Kernel kernel : kernels) {
            String text = KernelText.of(kernel, Dialect.CUDA).text();
            byte[] cubin = nvrtc.get().compile(text, oldest, Nvrtc.options(oldest, false));
            assertEquals("ELF", new String(cubin, 1, 3, StandardCharsets.US_ASCII));
            byte[] ptx = nvrtc.get().compile(text, future, Nvrtc.options(future, false));
            assertTrue(new String(ptx, StandardCharsets.US_ASCII).contains(".entry"));
        }
    }

    @Test
    void onlyACycleOfCallsIsRecursion() {
        for (Kernel kernel : SampleKernels.all()) {
            assertEquals(kernel.name().equals("recursion"), Recursion.occursIn(kernel));
        }
    }
}
