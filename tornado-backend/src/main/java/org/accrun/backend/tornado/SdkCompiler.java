package org.accrun.backend.tornado;

import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** TornadoVM's compiler from bytecode to OpenCL C, called so that the graph which it ends with can be looked at. */
final class SdkCompiler {
    /** Translations are cached, so this goes up whenever {@link #isWrittenWrongly} or a setting changes. */
    static final int REVISION = 1;

    private static final String GRAAL = "jdk.graal.compiler.";
    private static final int OPENCL_BACKEND = 0;

    private final Sdk sdk;
    private final Reflected runtime;
    private final Reflected backend;
    private final Reflected providers;
    private final Reflected suites;
    private final int deviceIndex;

    SdkCompiler(Sdk sdk, Reflected runtime, Reflected device, int deviceIndex) {
        this.sdk = sdk;
        this.runtime = runtime;
        this.backend = device.get("getBackend");
        this.providers = backend.get("getProviders");
        this.suites = providers.get("getSuitesProvider");
        this.deviceIndex = deviceIndex;
    }

    /** Empty if the compiler gives up, or is known to write the graph that it arrives at wrongly. */
    Optional<String> translate(Method method, Reflected task) {
        try {
            Reflected resolved = runtime.get("resolveMethod", method);
            Reflected graph = sketch(resolved).get("getGraph").get("copy", runtime.get("getDebugContext"));
            String text = compile(graph, method, resolved, task);
            return isWrittenWrongly(graph) ? Optional.empty() : Optional.of(text);
        } catch (IllegalStateException refused) {
            return Optional.empty();
        }
    }

    private Reflected sketch(Reflected method) {
        Reflected parser = suites.get("getGraphBuilderSuite");
        sdk.type("runtime.sketcher.SketchRequest")
                .create(method, providers, parser, suites.get("getSketchTier"), OPENCL_BACKEND, deviceIndex)
                .call("run");
        return sdk.type("runtime.sketcher.TornadoSketcher").get("lookup", method, OPENCL_BACKEND, deviceIndex);
    }

    private String compile(Reflected graph, Method method, Reflected resolved, Reflected task) {
        // It takes numbers that it is given for constants, and objects that it is not given for null.
        Object[] arguments = new Object[method.getParameterCount()];
        arguments[0] = sdk.type("api.KernelContext").create().object();
        arguments[1] =
                sdk.type("api.types.arrays.TornadoMemorySegment").create(64L, 0).object();
        task.call("setCompiledGraph", resolved);
        Reflected result = sdk.type("drivers.opencl.graal.compiler.OCLCompilationResult")
                .create(task.get("getId"), method.getName(), task, backend);
        sdk.type("drivers.opencl.graal.compiler.OCLCompiler$Request")
                .create(
                        graph,
                        resolved,
                        arguments,
                        task,
                        providers,
                        backend,
                        suites.get("getGraphBuilderSuite"),
                        sdk.named(GRAAL + "phases.OptimisticOptimizations").constant("ALL"),
                        resolved.get("getProfilingInfo"),
                        suites.get("getSuites"),
                        suites.get("getLIRSuites"),
                        result,
                        sdk.named(GRAAL + "lir.asm.CompilationResultBuilderFactory")
                                .constant("Default"),
                        /* a kernel */ true,
                        /* parse the method first */ false,
                        sdk.type("runtime.common.BatchCompilationConfig").create(0L, 0, 0L),
                        sdk.type("runtime.profiler.EmptyProfiler").create())
                .call("execute");
        return new String(result.value(byte[].class, "getTargetCode"), StandardCharsets.UTF_8);
    }

    /**
     * Graal makes unsigned shifts and comparisons out of signed code, such as a division or a test for a range. TornadoVM
     * writes them as signed ones, which is the same only for operands that are not negative. It also writes every
     * comparison of floats as one that is false of a NaN.
     */
    private boolean isWrittenWrongly(Reflected graph) {
        for (Object element : graph.value(Iterable.class, "getNodes")) {
            Reflected node = Reflected.of(element);
            boolean lost =
                    switch (element.getClass().getSimpleName()) {
                        case "UnsignedRightShiftNode" -> mayBeNegative(node.get("getX"));
                        case "IntegerBelowNode" -> mayBeNegative(node.get("getX")) || mayBeNegative(node.get("getY"));
                        case "FloatLessThanNode", "FloatEqualsNode" -> node.value(Boolean.class, "unorderedIsTrue");
                        default -> false;
                    };
            if (lost) {
                return true;
            }
        }
        return false;
    }

    private boolean mayBeNegative(Reflected value) {
        Reflected view = sdk.named(GRAAL + "nodes.NodeView").constant("DEFAULT");
        return !value.get("stamp", view).value(Boolean.class, "isPositive");
    }
}
