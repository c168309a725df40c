package org.accrun.backend.tornado;

import java.nio.charset.StandardCharsets;
import org.accrun.compiler.emit.c.Dialect;

/** TornadoVM's compiler from bytecode to OpenCL C or CUDA C, called so that the graph which it ends with can be looked at. */
final class SdkCompiler {
    /** Translations are cached, so this goes up whenever {@link #check} or a setting changes. */
    static final int REVISION = 2;

    private static final String GRAAL = "jdk.graal.compiler.";

    private final Sdk sdk;
    private final Reflected device;
    private final Reflected backend;
    private final Reflected providers;
    private final Reflected suites;

    SdkCompiler(Sdk sdk, Reflected device) {
        this.sdk = sdk;
        this.device = device;
        this.backend = device.get("getBackend");
        this.providers = backend.get("getProviders");
        this.suites = providers.get("getSuitesProvider");
        // The first reorders sums as if they wrapped around. The second leaves conditions that TornadoVM cannot write.
        leaveOut("getMidTier", "ReassociationPhase");
        leaveOut("getLowTier", "IterativeConditionalEliminationPhase");
    }

    private void leaveOut(String tier, String phase) {
        suites.get("getSuites").get(tier).call("removePhase", sdk.load(GRAAL + "phases.common." + phase));
    }

    Dialect dialect() {
        return sdk.driver().dialect();
    }

    /** The text of the class's {@linkplain KernelMethod one method}. TornadoVM's compilers share their state. */
    String translate(byte[] classFile) {
        synchronized (sdk) {
            try {
                Reflected runtime = sdk.runtime();
                Reflected method = runtime.get("resolveMethod", KernelMethod.load(classFile, sdk));
                Reflected graph = sdk.named(GRAAL + "nodes.StructuredGraph$Builder")
                        .create(runtime.get("getOptions"), runtime.get("getDebugContext"))
                        .get("method", method)
                        .get("build");
                String text = compile(graph, method);
                check(graph, text);
                return text;
            } catch (IllegalStateException refused) {
                throw new Untranslatable(Reflected.rootCause(refused));
            }
        }
    }

    /** It parses the method itself, and not through a sketch, which would look for the code of the intrinsics. */
    private String compile(Reflected graph, Reflected method) {
        Reflected task = sdk.newTask(device);
        task.call("setCompiledGraph", method);
        Reflected result = sdk.type(sdk.driver().compilerClass("CompilationResult"))
                .create(task.get("getId"), method.get("getName"), task, backend);
        sdk.type(sdk.driver().compilerClass("Compiler$Request"))
                .create(
                        graph,
                        method,
                        new Object[0],
                        task,
                        providers,
                        backend,
                        suites.get("getGraphBuilderSuite"),
                        sdk.named(GRAAL + "phases.OptimisticOptimizations").constant("NONE"),
                        method.get("getProfilingInfo"),
                        suites.get("getSuites"),
                        suites.get("getLIRSuites"),
                        result,
                        sdk.named(GRAAL + "lir.asm.CompilationResultBuilderFactory")
                                .constant("Default"),
                        /* a kernel */ true,
                        /* parse the method first */ true,
                        sdk.type("runtime.common.BatchCompilationConfig").create(0L, 0, 0L),
                        sdk.type("runtime.profiler.EmptyProfiler").create())
                .call("execute");
        return new String(result.value(byte[].class, "getTargetCode"), StandardCharsets.UTF_8);
    }

    /**
     * Graal makes unsigned shifts and comparisons out of signed code, such as a test for a sign or a range. TornadoVM writes
     * them as signed ones, which is the same only for operands that are not negative. It also writes every comparison of
     * floats as one that is false of a NaN, and may leave out a block.
     */
    private void check(Reflected graph, String text) {
        long calls = 0;
        for (Object element : graph.value(Iterable.class, "getNodes")) {
            Reflected node = Reflected.of(element);
            String kind = element.getClass().getSimpleName();
            boolean lost =
                    switch (kind) {
                        case "UnsignedRightShiftNode" -> mayBeNegative(node.get("getX"));
                        case "IntegerBelowNode" -> mayBeNegative(node.get("getX")) || mayBeNegative(node.get("getY"));
                        case "FloatLessThanNode", "FloatEqualsNode" -> node.value(Boolean.class, "unorderedIsTrue");
                        default -> false;
                    };
            if (lost) {
                throw new Untranslatable("it would write a " + kind + " wrongly");
            }
            calls += kind.equals("InvokeNode") ? 1 : 0;
        }
        if (calls != Translation.callsIn(text)) {
            throw new Untranslatable("it lost or repeated a call");
        }
    }

    private boolean mayBeNegative(Reflected value) {
        Reflected view = sdk.named(GRAAL + "nodes.NodeView").constant("DEFAULT");
        return !value.get("stamp", view).value(Boolean.class, "isPositive");
    }
}
