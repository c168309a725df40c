package org.accrun.backend.cuda;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.runtime.driver.NativeFunction;
import org.accrun.runtime.driver.Scratch;

/** NVIDIA's run-time compiler, which comes with the CUDA toolkit and needs no GPU. */
final class Nvrtc {
    private static final int OLDEST_MAJOR = 11;
    private static final Path TOOLKITS = Path.of("/usr/local");

    private final SymbolLookup library;
    private final String version;
    private final int[] architectures;

    private Nvrtc(SymbolLookup library, String directory) {
        this.library = library;
        try (Scratch scratch = new Scratch()) {
            MemorySegment major = scratch.word();
            MemorySegment minor = scratch.word();
            call("nvrtcVersion", major.address(), minor.address());
            version = Scratch.read(major) + "." + Scratch.read(minor);
            MemorySegment count = scratch.word();
            call("nvrtcGetNumSupportedArchs", count.address());
            MemorySegment list = scratch.buffer(Scratch.read(count) * Integer.BYTES);
            call("nvrtcGetSupportedArchs", list.address());
            architectures = list.toArray(ValueLayout.JAVA_INT);
        }
        // NVRTC opens this by its bare name, which succeeds outside the loader's path only if it is loaded already.
        NativeFunction.library(directory + "libnvrtc-builtins.so." + version);
    }

    /** The releases whose output a driver for CUDA {@code driverMajor} can load, the user's choice first. Each is loaded when it is reached. */
    static Stream<Nvrtc> installed(int driverMajor) {
        return directories().stream()
                .flatMap(directory -> IntStream.iterate(driverMajor, major -> major >= OLDEST_MAJOR, major -> major - 1)
                        .mapToObj(
                                major -> directory + "libnvrtc.so." + (major == 11 ? "11.2" : Integer.toString(major)))
                        .flatMap(name -> NativeFunction.library(name).stream())
                        .map(library -> new Nvrtc(library, directory)));
    }

    /** The empty one stands for the loader's own path. */
    private static List<String> directories() {
        String home = System.getenv("CUDA_HOME");
        List<String> all = new ArrayList<>(home == null ? List.of() : List.of(home + "/lib64/", home + "/lib/"));
        all.addAll(List.of("", TOOLKITS + "/cuda/lib64/"));
        Stream.of(Objects.requireNonNullElse(TOOLKITS.toFile().list(), new String[0]))
                .filter(name -> name.startsWith("cuda-"))
                .sorted(Comparator.reverseOrder())
                .forEach(name -> all.add(TOOLKITS.resolve(name) + "/lib64/"));
        return all;
    }

    /**
     * What to compile for, so that a GPU of this architecture can run it. One that this release does not know gets PTX for an older
     * one, which the driver translates. Empty if the GPU is too old.
     */
    Optional<String> targetFor(int architecture) {
        return IntStream.of(architectures)
                .filter(known -> known <= architecture)
                .boxed()
                .max(Comparator.naturalOrder())
                .map(known -> (known == architecture ? "sm_" : "compute_") + known);
    }

    String version() {
        return version;
    }

    static List<String> options(String target, boolean fastMath) {
        List<String> options = new ArrayList<>(List.of("-arch=" + target, "-lineinfo", "-w"));
        if (fastMath) {
            options.add("--use_fast_math");
        }
        return options;
    }

    /** Compiles to what the driver loads: a cubin, or else PTX. */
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

                if (status != 0) {
                    String log = output("nvrtcGetProgramLog", handle, scratch).getString(0);
                    throw new IllegalStateException("NVRTC " + version + " refused a kernel:\n" + log + "\n" + text);
                }
                return output(
                                options.getFirst().contains("compute_") ? "nvrtcGetPTX" : "nvrtcGetCUBIN",
                                handle,
                                scratch)
                        .toArray(ValueLayout.JAVA_BYTE);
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
