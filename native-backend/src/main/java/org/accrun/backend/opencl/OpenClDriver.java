package org.accrun.backend.opencl;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.Objects;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.driver.NativeFunction;
import org.accrun.runtime.driver.Scratch;
import org.jspecify.annotations.Nullable;

/** The functions of {@code cl.h} that accrun calls, in the loader or in one {@link VendorLibrary}. */
final class OpenClDriver {
    /** The functions for shared virtual memory, which a loader for OpenCL 1.2 lacks. */
    record Svm(
            NativeFunction alloc,
            NativeFunction free,
            NativeFunction enqueueMemcpy,
            NativeFunction enqueueMemFill,
            NativeFunction setKernelArg,
            NativeFunction setKernelExecInfo) {}

    private final @Nullable Svm svm;

    final NativeFunction getPlatformIds;
    final NativeFunction getDeviceIds;
    final NativeFunction createContext;
    final NativeFunction releaseContext;
    final NativeFunction createCommandQueue;
    final NativeFunction releaseCommandQueue;
    final NativeFunction createBuffer;
    final NativeFunction enqueueReadBuffer;
    final NativeFunction enqueueWriteBuffer;
    final NativeFunction enqueueCopyBuffer;
    final NativeFunction enqueueFillBuffer;
    final NativeFunction enqueueMapBuffer;
    final NativeFunction enqueueUnmapMemObject;
    final NativeFunction releaseMemObject;
    final NativeFunction createProgramWithSource;
    final NativeFunction createProgramWithBinary;
    final NativeFunction buildProgram;
    final NativeFunction getProgramInfo;
    final NativeFunction getProgramBuildInfo;
    final NativeFunction releaseProgram;
    final NativeFunction createKernel;
    final NativeFunction releaseKernel;
    final NativeFunction getKernelWorkGroupInfo;
    final NativeFunction setKernelArg;
    final NativeFunction enqueueNdRangeKernel;
    final NativeFunction enqueueMarkerWithWaitList;
    final NativeFunction enqueueBarrierWithWaitList;
    final NativeFunction getEventInfo;
    final NativeFunction getEventProfilingInfo;
    final NativeFunction releaseEvent;
    final NativeFunction flush;
    final NativeFunction finish;
    final NativeFunction getDeviceInfo;

    OpenClDriver(SymbolLookup library) {
        getPlatformIds = NativeFunction.in(library, "clGetPlatformIDs");
        getDeviceIds = NativeFunction.in(library, "clGetDeviceIDs");
        getDeviceInfo = NativeFunction.in(library, "clGetDeviceInfo");
        createContext = NativeFunction.in(library, "clCreateContext");
        releaseContext = NativeFunction.in(library, "clReleaseContext");
        createCommandQueue = NativeFunction.in(library, "clCreateCommandQueue");
        releaseCommandQueue = NativeFunction.in(library, "clReleaseCommandQueue");
        createBuffer = NativeFunction.in(library, "clCreateBuffer");
        enqueueReadBuffer = NativeFunction.in(library, "clEnqueueReadBuffer");
        enqueueWriteBuffer = NativeFunction.in(library, "clEnqueueWriteBuffer");
        enqueueCopyBuffer = NativeFunction.in(library, "clEnqueueCopyBuffer");
        enqueueFillBuffer = NativeFunction.in(library, "clEnqueueFillBuffer");
        enqueueMapBuffer = NativeFunction.in(library, "clEnqueueMapBuffer");
        enqueueUnmapMemObject = NativeFunction.in(library, "clEnqueueUnmapMemObject");
        releaseMemObject = NativeFunction.in(library, "clReleaseMemObject");
        createProgramWithSource = NativeFunction.in(library, "clCreateProgramWithSource");
        createProgramWithBinary = NativeFunction.in(library, "clCreateProgramWithBinary");
        buildProgram = NativeFunction.in(library, "clBuildProgram");
        getProgramInfo = NativeFunction.in(library, "clGetProgramInfo");
        getProgramBuildInfo = NativeFunction.in(library, "clGetProgramBuildInfo");
        releaseProgram = NativeFunction.in(library, "clReleaseProgram");
        createKernel = NativeFunction.in(library, "clCreateKernel");
        releaseKernel = NativeFunction.in(library, "clReleaseKernel");
        getKernelWorkGroupInfo = NativeFunction.in(library, "clGetKernelWorkGroupInfo");
        setKernelArg = NativeFunction.in(library, "clSetKernelArg");
        enqueueNdRangeKernel = NativeFunction.in(library, "clEnqueueNDRangeKernel");
        enqueueMarkerWithWaitList = NativeFunction.in(library, "clEnqueueMarkerWithWaitList");
        enqueueBarrierWithWaitList = NativeFunction.in(library, "clEnqueueBarrierWithWaitList");
        getEventInfo = NativeFunction.in(library, "clGetEventInfo");
        getEventProfilingInfo = NativeFunction.in(library, "clGetEventProfilingInfo");
        releaseEvent = NativeFunction.in(library, "clReleaseEvent");
        flush = NativeFunction.in(library, "clFlush");
        finish = NativeFunction.in(library, "clFinish");
        svm = library.find("clSVMAlloc").isEmpty()
                ? null
                : new Svm(
                        NativeFunction.in(library, "clSVMAlloc"),
                        NativeFunction.in(library, "clSVMFree"),
                        NativeFunction.in(library, "clEnqueueSVMMemcpy"),
                        NativeFunction.in(library, "clEnqueueSVMMemFill"),
                        NativeFunction.in(library, "clSetKernelArgSVMPointer"),
                        NativeFunction.in(library, "clSetKernelExecInfo"));
    }

    boolean hasSvm() {
        return svm != null;
    }

    Svm svm() {
        return Objects.requireNonNull(svm);
    }

    /** Calls a function that returns an object, and writes its status through a last parameter, which this adds. */
    static long create(NativeFunction function, long... arguments) {
        try (Scratch scratch = new Scratch()) {
            MemorySegment status = scratch.word();
            long[] all = Arrays.copyOf(arguments, arguments.length + 1);
            all[arguments.length] = status.address();
            long object = function.call(all);
            check(Scratch.read(status));
            return object;
        }
    }

    /** A number that one of the {@code clGet...Info} functions gives, or 0 if the object has no such property. */
    static long number(NativeFunction getInfo, long object, int property) {
        try (Scratch scratch = new Scratch()) {
            MemorySegment value = scratch.word();
            getInfo.call(object, property, value.byteSize(), value.address());
            return Scratch.read(value);
        }
    }

    static void check(long status) {
        if ((int) status != 0) {
            throw failure((int) status);
        }
    }

    private static Failure failure(int status) {
        return switch (status) {
            case -4, -6 ->
                Failure.machine("the OpenCL device is out of memory (OpenCL error " + status
                        + "); map less data at a time, or make private arrays smaller");
            // OpenCL has no status for a bad address. These are what drivers report after one.
            case -5, -14, -36, -9999 ->
                Failure.program(
                        Position.UNKNOWN,
                        "the OpenCL device stopped a region (OpenCL error " + status
                                + "), most likely for an address that is not on the device; check that a data clause"
                                + " covers every array that it reaches, and that subscripts stay in bounds");
            default -> Failure.machine("the OpenCL driver reports error " + status);
        };
    }
}
