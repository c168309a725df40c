package org.accrun.backend.cuda;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.driver.NativeFunction;
import org.accrun.runtime.driver.Scratch;

/** NVIDIA's run-time compiler, which comes with the CUDA toolkit and needs no GPU. */
final class Nvrtc {
    private static final int OLDEST_MAJOR = 11;
    private static final int INVALID_OPTION = 5;

    private final SymbolLookup library;
    private final String version;

    private Nvrtc(SymbolLookup library, String directory) {
        this.library = library;
        try (Scratch scratch = new Scratch()) {
            MemorySegment major = scratch.word();
            MemorySegment minor = scratch.word();
            call("nvrtcVersion", major.address(), minor.address());
            version = Scratch.read(major) + "." + Scratch.read(minor);
        }
        // NVRTC opens this by its bare name, which succeeds outside the loader's path only if it is loaded already.
        NativeFunction.library(directory + "libnvrtc-builtins.so." + version);
    }

    /** The newest release whose binaries a driver for CUDA {@code driverMajor} can load. */
    static Optional<Nvrtc> find(int driverMajor) {
        for (int major = driverMajor; major >= OLDEST_MAJOR; major--) {
            String name = "libnvrtc.so." + (major == 11 ? "11.2" : Integer.toString(major));
            for (String directory : directories()) {
                Optional<SymbolLookup> library = NativeFunction.library(directory + name);
                if (library.isPresent()) {
                    return Optional.of(new Nvrtc(library.get(), directory));
                }
            }
        }
        return Optional.empty();
    }

    /** The empty one stands for the loader's own path. */
    private static List<String> directories() {
        String home = System.getenv("CUDA_HOME");
        String usual = "/usr/local/cuda/lib64/";
        return home == null ? List.of("", usual) : List.of(home + "/lib64/", home + "/lib/", "", usual);
    }

    String version() {
        return version;
    }

    static List<String> options(int architecture, boolean fastMath) {
        List<String> options = new ArrayList<>(List.of("-arch=sm_" + architecture, "-lineinfo", "-w"));
        if (fastMath) {
            options.add("--use_fast_math");
        }
        return options;
    }

    /** Compiles to a cubin, which the driver loads without compiling anything more. */
    byte[] compile(String text, List<String> options) {
        try (Scratch scratch = new Scratch()) {
            MemorySegment program = scratch.word();
            call("nvrtcCreateProgram", program.address(), scratch.string(text), scratch.string("kernel.cu"));
            try {
                long optionArray = scratch.words(
                        options.stream().mapToLong(scratch::string).toArray());
                long handle = Scratch.read(program);
                int status = (int)
                        NativeFunction.in(library, "nvrtcCompileProgram").call(handle, options.size(), optionArray);
                if (status == INVALID_OPTION) {
                    throw Failure.machine("NVRTC " + version + " cannot compile for this GPU (" + options.getFirst()
                            + "); point CUDA_HOME at a CUDA toolkit that supports it, or use --device=opencl");
                }
                if (status != 0) {
                    String log = output("nvrtcGetProgramLog", handle, scratch).getString(0);
                    throw new IllegalStateException("NVRTC " + version + " refused a kernel:\n" + log + "\n" + text);
                }
                return output("nvrtcGetCUBIN", handle, scratch).toArray(ValueLayout.JAVA_BYTE);
            } finally {
                call("nvrtcDestroyProgram", program.address());
            }
        }
    }

    private MemorySegment output(String getter, long program, Scratch scratch) {
        MemorySegment size = scratch.word();
        call(getter + "Size", program, size.address());
        MemorySegment output = scratch.buffer(Scratch.read(size));
        call(getter, program, output.address());
        return output;
    }

    private void call(String function, long... arguments) {
        int status = (int) NativeFunction.in(library, function).call(arguments);
        if (status != 0) {
            throw new IllegalStateException(function + " failed with status " + status);
        }
    }
}
