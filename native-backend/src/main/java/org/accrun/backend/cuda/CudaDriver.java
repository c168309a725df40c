package org.accrun.backend.cuda;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.driver.NativeFunction;
import org.accrun.runtime.driver.Scratch;
import org.jspecify.annotations.Nullable;

/** The functions of {@code cuda.h} that accrun calls, under the names that the header's macros give them. */
final class CudaDriver {
    static final int OUT_OF_MEMORY = 2;
    static final int NOT_READY = 600;

    /** The functions that let a kernel start before the one ahead of it has ended. They came with CUDA 12.3. */
    record Overlapping(NativeFunction launchKernel, NativeFunction graphAddDependencies) {}

    final @Nullable Overlapping overlapping;

    final NativeFunction init;
    final NativeFunction driverGetVersion;
    final NativeFunction deviceGetCount;
    final NativeFunction deviceGet;
    final NativeFunction deviceGetName;
    final NativeFunction deviceTotalMem;
    final NativeFunction deviceGetAttribute;
    final NativeFunction primaryCtxRetain;
    final NativeFunction primaryCtxRelease;
    final NativeFunction ctxSetCurrent;
    final NativeFunction ctxSetLimit;
    final NativeFunction ctxSynchronize;
    final NativeFunction memGetInfo;
    final NativeFunction memAlloc;
    final NativeFunction memFree;
    final NativeFunction memHostAlloc;
    final NativeFunction memHostRegister;
    final NativeFunction memHostUnregister;
    final NativeFunction memFreeHost;
    final NativeFunction memcpyHtoDAsync;
    final NativeFunction memcpyDtoHAsync;
    final NativeFunction memcpyDtoDAsync;
    final NativeFunction memsetD8Async;
    final NativeFunction moduleLoadData;
    final NativeFunction moduleGetFunction;
    final NativeFunction funcGetAttribute;
    final NativeFunction moduleUnload;
    final NativeFunction launchKernel;
    final NativeFunction streamCreate;
    final NativeFunction streamDestroy;
    final NativeFunction streamQuery;
    final NativeFunction streamSynchronize;
    final NativeFunction streamWaitEvent;
    final NativeFunction graphCreate;
    final NativeFunction graphAddKernelNode;
    final NativeFunction graphAddDependencies;
    final NativeFunction graphExecKernelNodeSetParams;
    final NativeFunction graphInstantiate;
    final NativeFunction graphLaunch;
    final NativeFunction graphDestroy;
    final NativeFunction graphExecDestroy;
    final NativeFunction eventCreate;
    final NativeFunction eventRecord;
    final NativeFunction eventQuery;

    final NativeFunction eventElapsedTime;
    final NativeFunction eventDestroy;
    private final NativeFunction getErrorString;

    CudaDriver(SymbolLookup library) {
        init = NativeFunction.in(library, "cuInit");
        driverGetVersion = NativeFunction.in(library, "cuDriverGetVersion");
        deviceGetCount = NativeFunction.in(library, "cuDeviceGetCount");
        deviceGet = NativeFunction.in(library, "cuDeviceGet");
        deviceGetName = NativeFunction.in(library, "cuDeviceGetName");
        deviceTotalMem = NativeFunction.in(library, "cuDeviceTotalMem_v2");
        deviceGetAttribute = NativeFunction.in(library, "cuDeviceGetAttribute");
        primaryCtxRetain = NativeFunction.in(library, "cuDevicePrimaryCtxRetain");
        primaryCtxRelease = NativeFunction.in(library, "cuDevicePrimaryCtxRelease_v2");
        ctxSetCurrent = NativeFunction.in(library, "cuCtxSetCurrent");
        ctxSetLimit = NativeFunction.in(library, "cuCtxSetLimit");
        ctxSynchronize = NativeFunction.in(library, "cuCtxSynchronize");
        memGetInfo = NativeFunction.in(library, "cuMemGetInfo_v2");
        memAlloc = NativeFunction.in(library, "cuMemAlloc_v2");
        memFree = NativeFunction.in(library, "cuMemFree_v2");
        memHostAlloc = NativeFunction.in(library, "cuMemHostAlloc");
        memHostRegister = NativeFunction.in(library, "cuMemHostRegister_v2");
        memHostUnregister = NativeFunction.in(library, "cuMemHostUnregister");
        memFreeHost = NativeFunction.in(library, "cuMemFreeHost");
        memcpyHtoDAsync = NativeFunction.in(library, "cuMemcpyHtoDAsync_v2");
        memcpyDtoHAsync = NativeFunction.in(library, "cuMemcpyDtoHAsync_v2");
        memcpyDtoDAsync = NativeFunction.in(library, "cuMemcpyDtoDAsync_v2");
        memsetD8Async = NativeFunction.in(library, "cuMemsetD8Async");
        moduleLoadData = NativeFunction.in(library, "cuModuleLoadData");
        moduleGetFunction = NativeFunction.in(library, "cuModuleGetFunction");
        funcGetAttribute = NativeFunction.in(library, "cuFuncGetAttribute");
        moduleUnload = NativeFunction.in(library, "cuModuleUnload");
        launchKernel = NativeFunction.in(library, "cuLaunchKernel");
        streamCreate = NativeFunction.in(library, "cuStreamCreate");
        streamDestroy = NativeFunction.in(library, "cuStreamDestroy_v2");
        streamQuery = NativeFunction.in(library, "cuStreamQuery");
        streamSynchronize = NativeFunction.in(library, "cuStreamSynchronize");
        streamWaitEvent = NativeFunction.in(library, "cuStreamWaitEvent");
        graphCreate = NativeFunction.in(library, "cuGraphCreate");
        // Drivers keep the first versions of these three.
        graphAddKernelNode = NativeFunction.in(library, "cuGraphAddKernelNode");
        graphAddDependencies = NativeFunction.in(library, "cuGraphAddDependencies");
        graphExecKernelNodeSetParams = NativeFunction.in(library, "cuGraphExecKernelNodeSetParams");
        graphInstantiate = NativeFunction.in(library, "cuGraphInstantiateWithFlags");
        graphLaunch = NativeFunction.in(library, "cuGraphLaunch");
        graphDestroy = NativeFunction.in(library, "cuGraphDestroy");
        graphExecDestroy = NativeFunction.in(library, "cuGraphExecDestroy");
        eventCreate = NativeFunction.in(library, "cuEventCreate");
        eventRecord = NativeFunction.in(library, "cuEventRecord");
        eventQuery = NativeFunction.in(library, "cuEventQuery");

        // Its second version came with CUDA 12.8, and newer drivers have both.
        eventElapsedTime = NativeFunction.in(library, "cuEventElapsedTime");
        eventDestroy = NativeFunction.in(library, "cuEventDestroy_v2");
        getErrorString = NativeFunction.in(library, "cuGetErrorString");
        overlapping = library.find("cuGraphAddDependencies_v2").isEmpty()
                ? null
                : new Overlapping(
                        NativeFunction.in(library, "cuLaunchKernelEx"),
                        NativeFunction.in(library, "cuGraphAddDependencies_v2"));
    }

    /** Calls a function whose first parameter receives its result. */
    long result(NativeFunction function, long second, long third) {
        try (Scratch scratch = new Scratch()) {
            MemorySegment result = scratch.word();
            check(function.call(result.address(), second, third, 0));
            return Scratch.read(result);
        }
    }

    long result(NativeFunction function) {
        return result(function, 0, 0);
    }

    /** Interprets the result of a query for unfinished work. */
    boolean isReady(long status) {
        if ((int) status == NOT_READY) {
            return false;
        }
        check(status);
        return true;
    }

    void check(long status) {
        if ((int) status != 0) {
            throw failure((int) status);
        }
    }

    private Failure failure(int status) {
        return switch (status) {
            case OUT_OF_MEMORY ->
                Failure.machine("the GPU is out of memory; map less data at a time, or make private arrays smaller");
            case 700, 717 ->
                Failure.program(
                        Position.UNKNOWN,
                        "a region used an address that is not on the GPU; check that a data clause covers every array"
                                + " that it reaches, also through a pointer in a struct, and that subscripts stay in"
                                + " bounds");
            case 716 -> Failure.program(Position.UNKNOWN, "a region used a pointer that is not aligned for its type");
            case 714 ->
                Failure.program(Position.UNKNOWN, "a region overflowed its stack on the GPU; recurse less deeply");
            case 702 ->
                Failure.machine("a region ran longer than a GPU that drives a display allows; give it less work at a"
                        + " time, or use another GPU");
            default -> Failure.machine("the NVIDIA driver reports: " + describe(status));
        };
    }

    @SuppressWarnings("restricted")
    String describe(int status) {
        try (Scratch scratch = new Scratch()) {
            MemorySegment text = scratch.word();
            getErrorString.call(status, text.address());
            long address = Scratch.read(text);
            String meaning = address == 0
                    ? "unknown error"
                    : MemorySegment.ofAddress(address)
                            .reinterpret(Integer.MAX_VALUE)
                            .getString(0);
            return meaning + " (CUDA error " + status + ")";
        }
    }
}
