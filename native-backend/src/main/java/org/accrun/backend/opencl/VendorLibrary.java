package org.accrun.backend.opencl;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.accrun.runtime.driver.NativeFunction;
import org.accrun.runtime.driver.Scratch;
import org.accrun.runtime.memory.HostMemory;

/**
 * Reaches a vendor's OpenCL driver without the loader, which a driver's package or a container often leaves out or does not tell of it.
 * By {@code cl_khr_icd}, a platform begins with the address of a table of all functions.
 */
final class VendorLibrary {
    /** The places in {@code cl_icd_dispatch}. */
    private static final String PLACES = """
            GetDeviceIDs 2 GetDeviceInfo 3 CreateContext 4 ReleaseContext 7 CreateCommandQueue 9 ReleaseCommandQueue 11
            CreateBuffer 14 ReleaseMemObject 18 CreateProgramWithSource 26 CreateProgramWithBinary 27 ReleaseProgram 29
            BuildProgram 30 GetProgramInfo 32 GetProgramBuildInfo 33 CreateKernel 34 ReleaseKernel 37 SetKernelArg 38
            GetKernelWorkGroupInfo 40 GetEventInfo 42 ReleaseEvent 44 GetEventProfilingInfo 45 Flush 46 Finish 47
            EnqueueReadBuffer 48 EnqueueWriteBuffer 49 EnqueueCopyBuffer 50 EnqueueMapBuffer 56 EnqueueUnmapMemObject 58
            EnqueueNDRangeKernel 59 EnqueueFillBuffer 102 EnqueueMarkerWithWaitList 105 EnqueueBarrierWithWaitList 106
            SVMAlloc 126 SVMFree 127 EnqueueSVMMemcpy 129 EnqueueSVMMemFill 130 SetKernelArgSVMPointer 134
            SetKernelExecInfo 135""";

    private VendorLibrary() {}

    /** Empty if the library is absent, or has no platform. */
    static Optional<SymbolLookup> open(String name) {
        return NativeFunction.library(name).flatMap(VendorLibrary::functions);
    }

    private static Optional<SymbolLookup> functions(SymbolLookup library) {
        try (Scratch scratch = new Scratch()) {
            long listPlatforms = NativeFunction.in(library, "clGetExtensionFunctionAddress")
                    .call(scratch.string("clIcdGetPlatformIDsKHR"));
            Map<String, MemorySegment> found =
                    new HashMap<>(Map.of("clGetPlatformIDs", MemorySegment.ofAddress(listPlatforms)));
            SymbolLookup lookup = function -> Optional.ofNullable(found.get(function));
            MemorySegment platform = scratch.word();
            if (listPlatforms == 0
                    || (int) NativeFunction.in(lookup, "clGetPlatformIDs").call(1, platform.address()) != 0
                    || Scratch.read(platform) == 0) {
                return Optional.empty();
            }
            long table = HostMemory.word(Scratch.read(platform));
            String[] words = PLACES.split("\\s+", -1);
            for (int i = 0; i < words.length; i += 2) {
                found.put(
                        "cl" + words[i],
                        MemorySegment.ofAddress(HostMemory.word(table + Long.parseLong(words[i + 1]) * Long.BYTES)));
            }
            return Optional.of(lookup);
        }
    }
}
