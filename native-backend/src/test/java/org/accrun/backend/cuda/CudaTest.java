package org.accrun.backend.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
        Optional<Nvrtc> nvrtc = Nvrtc.find(ANY_DRIVER);
        assumeTrue(nvrtc.isPresent(), "no NVRTC");
        List<Kernel> kernels = new ArrayList<>(SampleKernels.all());
        Stream.of(Operations.ofIntegers(), Operations.ofFloats(), Operations.ofLibm())
                .forEach(operations -> kernels.add(OperatorTable.kernel(operations)));
        for (Kernel kernel : kernels) {
            byte[] cubin =
                    nvrtc.get().compile(KernelText.of(kernel, Dialect.CUDA).text(), Nvrtc.options(80, false));
            assertEquals("ELF", new String(cubin, 1, 3, StandardCharsets.US_ASCII));
        }
    }

    @Test
    void onlyACycleOfCallsIsRecursion() {
        for (Kernel kernel : SampleKernels.all()) {
            assertEquals(kernel.name().equals("recursion"), Recursion.occursIn(kernel));
        }
    }
}
