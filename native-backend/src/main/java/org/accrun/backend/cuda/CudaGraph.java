package org.accrun.backend.cuda;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import org.accrun.backend.driver.Graphing;
import org.accrun.backend.driver.Start;
import org.accrun.runtime.driver.Scratch;

/** A {@code CUgraph} that is a chain of kernels, and its {@code CUgraphExec}. */
final class CudaGraph implements Graphing.Graph {
    /** A {@code CUgraphEdgeData} that lets a kernel start once the one before says so. */
    private static final long PROGRAMMATIC_EDGE = 0x01_00_01;

    private final CudaDevice device;
    private final long stream;
    private final CudaArguments arguments = new CudaArguments();

    /** A {@code CUDA_KERNEL_NODE_PARAMS_v1}. */
    private final MemorySegment parameters = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, 7);

    private final long graph;
    private final long[] nodes;
    private final long executable;

    CudaGraph(CudaDevice device, long stream, List<Start> starts) {
        this.device = device;
        this.stream = stream;
        CudaDriver driver = device.enter();
        graph = driver.result(driver.graphCreate);
        nodes = new long[starts.size()];
        try (Scratch scratch = new Scratch()) {
            MemorySegment node = scratch.word();
            for (int i = 0; i < nodes.length; i++) {
                driver.check(driver.graphAddKernelNode.call(node.address(), graph, 0, 0, describe(starts.get(i))));
                nodes[i] = Scratch.read(node);
            }
            long chain = scratch.words(nodes);
            long[] edges = new long[nodes.length - 1];
            Arrays.setAll(edges, i -> ((CudaKernel) starts.get(i + 1).compiled()).brief() ? PROGRAMMATIC_EDGE : 0);
            driver.check(
                    device.overlapping() instanceof CudaDriver.Overlapping newer
                            ? newer.graphAddDependencies()
                                    .call(graph, chain, chain + Long.BYTES, scratch.words(edges), edges.length)
                            : driver.graphAddDependencies.call(graph, chain, chain + Long.BYTES, edges.length));
        }
        executable = driver.result(driver.graphInstantiate, graph, 0);
    }

    private long describe(Start start) {
        CudaKernel kernel = (CudaKernel) start.compiled();
        parameters.set(ValueLayout.JAVA_LONG, 0, kernel.function());
        kernel.shape(start.groups(), parameters, 8);
        parameters.set(ValueLayout.JAVA_LONG, 40, arguments.of(start.arguments()));
        return parameters.address();
    }

    @Override
    public void patch(int position, Start start) {
        CudaDriver driver = device.enter();
        driver.check(driver.graphExecKernelNodeSetParams.call(executable, nodes[position], describe(start), 0));
    }

    @Override
    public void launch() {
        CudaDriver driver = device.enter();
        driver.check(driver.graphLaunch.call(executable, stream, 0, 0));
    }

    /** After a kernel's fault every call repeats it, so no status is checked here. */
    @Override
    public void close() {
        device.leave(driver -> {
            driver.graphExecDestroy.call(executable);
            driver.graphDestroy.call(graph);
        });
    }
}
