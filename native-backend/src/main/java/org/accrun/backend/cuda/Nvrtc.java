package org.accrun.backend.cuda;

import java.io.File;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.backend.driver.OperatingSystem;
import org.accrun.runtime.driver.NativeFunction;
import org.accrun.runtime.driver.Scratch;

/** NVIDIA's run-time compiler, which comes with the CUDA toolkit and needs no GPU. */
final class Nvrtc {
    private static final int OLDEST_MAJOR = 11;

    /** Where NVIDIA's installers put the toolkits. */
    static final Path TOOLKITS = Path.of(
            OperatingSystem.pick("/usr/local", System.getenv("ProgramFiles") + "/NVIDIA GPU Computing Toolkit/CUDA"));

    /** Each file is tried once, since a library stays loaded. */
    private static final Map<String, Optional<Nvrtc>> TRIED = new ConcurrentHashMap<>();

    /** Machine code for an architecture such as 90, or else PTX. */
    record Output(int architecture, boolean ptx) {}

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
        NativeFunction.library(directory
                + OperatingSystem.pick(
                        "libnvrtc-builtins.so." + version, "nvrtc-builtins64_" + version.replace(".", "") + ".dll"));
    }

    /** The releases whose output a driver for CUDA {@code driverMajor} can load, the user's choice first. Each is loaded when it is reached. */
    static Stream<Nvrtc> installed(int driverMajor) {
        return directories().stream()
                .flatMap(directory -> IntStream.iterate(driverMajor, major -> major >= OLDEST_MAJOR, major -> major - 1)
                        .mapToObj(major -> load(directory, major))
                        .flatMap(Optional::stream));
    }

    /** All releases from 11.2 on have one file name, and so have those of each later major version. */
    private static Optional<Nvrtc> load(String directory, int major) {
        String name = OperatingSystem.pick(
                "libnvrtc.so." + (major == 11 ? "11.2" : Integer.toString(major)),
                "nvrtc64_" + major + (major == 11 ? 2 : 0) + "_0.dll");
        return TRIED.computeIfAbsent(
                directory + name, file -> NativeFunction.library(file).map(library -> new Nvrtc(library, directory)));
    }

    /** The empty one stands for the loader's own path. */
    private static List<String> directories() {
        List<String> all = new ArrayList<>();
        Stream.of("CUDA_HOME", "CUDA_PATH")
                .map(System::getenv)
                .filter(Objects::nonNull)
                .forEach(home -> all.addAll(inside(new File(home))));
        all.add("");
        all.addAll(inside(TOOLKITS.resolve("cuda").toFile()));
        Stream.of(Objects.requireNonNullElse(TOOLKITS.toFile().listFiles(), new File[0]))
                .filter(toolkit -> toolkit.getName().startsWith(OperatingSystem.pick("cuda-", "v")))
                .sorted(Comparator.reverseOrder())
                .forEach(toolkit -> all.addAll(inside(toolkit)));
        return all;
    }

    private static List<String> inside(File toolkit) {
        return OperatingSystem.pick(List.of("lib64", "lib"), List.of("bin/x64", "bin")).stream()
                .map(libraries -> new File(toolkit, libraries) + File.separator)
                .toList();
    }

    /**
     * What to compile for, so that a GPU of this architecture can run it. One that this release does not know gets PTX for an older
     * one, which the driver translates. Empty if the GPU is too old.
     */
    Optional<Output> outputFor(int architecture) {
        return IntStream.of(architectures)
                .filter(known -> known <= architecture)
                .boxed()
                .max(Comparator.naturalOrder())
                .map(known -> new Output(known, known != architecture));
    }

    String version() {
        return version;
    }

    static List<String> options(Output output, boolean fastMath) {
        String target = (output.ptx() ? "compute_" : "sm_") + output.architecture();
        List<String> options = new ArrayList<>(List.of("-arch=" + target, "-lineinfo", "-w"));
        if (fastMath) {
            options.add("--use_fast_math");
        }
        return options;
    }

    /** Compiles to what the driver loads: a cubin, or else PTX. */
    byte[] compile(String text, Output output, List<String> options) {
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
                    String log = fetch("nvrtcGetProgramLog", handle, scratch).getString(0);
                    throw new IllegalStateException("NVRTC " + version + " refused a kernel:\n" + log + "\n" + text);
                }
                return fetch(output.ptx() ? "nvrtcGetPTX" : "nvrtcGetCUBIN", handle, scratch)
                        .toArray(ValueLayout.JAVA_BYTE);
            } finally {
                call("nvrtcDestroyProgram", program.address());
            }
        }
    }

    private MemorySegment fetch(String getter, long program, Scratch scratch) {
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
