package org.accrun.frontend.driver;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;

/** The flags with which nvc and GCC turn directives on, and say where and how regions are to run. */
final class Offloading {
    private static final String TUNING =
            "cc(\\d+.*|all.*|native)|sm_.*|cuda[\\d.]+|[\\d.]+|kepler|fermi|maxwell|pascal|volta"
                    + "|maxregcount:.*|loadcache:.*|stacklimit:.*|pinnedalloc|ptxinfo|keep.*|time|legacy|O\\d"
                    + "|(very)?strict|routine.*|autopar|wait|no(flushz|fastmath)|(no)?managedalloc|mem:(no)?(pinned|managed)alloc"
                    + "|(no)?(pinned|pin|lineinfo|debug|rdc|fma|llvm|unroll|lto|autocollapse|safecache|required)";

    boolean openAcc = true;
    boolean openMp;
    boolean fastMath;

    /** Host code too may assume that no number is a NaN or infinite, which only GCC's flag allows. */
    boolean fastHost;

    boolean explain;
    boolean managed;
    boolean implicitSections;

    private boolean separate;
    private final Set<String> targets = new TreeSet<>();
    private final List<String> cudaLibraries = new ArrayList<>();
    private final BiConsumer<String, String> ignore;

    /** {@code ignore} is given a flag that cannot be honoured, and the reason. */
    Offloading(BiConsumer<String, String> ignore) {
        this.ignore = ignore;
    }

    /** Gives whether the flag is one of these. */
    boolean take(String flag) {
        String[] parts = flag.split("=", 2);
        String value = parts.length > 1 ? parts[1] : "";
        switch (parts[0]) {
            case "-acc", "-ta", "-fopenacc", "-target", "-hacc" -> {
                openAcc = true;
                targets.removeIf(_ -> !value.isEmpty());
                takeOptions(parts[0], value);
            }
            case "-gpu" -> takeOptions(parts[0], value);
            case "-noacc", "-fno-openacc", "-hnoacc" -> openAcc = false;
            case "-fopenmp", "-mp", "-qopenmp", "-openmp", "-homp" -> {
                openMp = true;
                return !value.contains("gpu");
            }
            case "-fno-openmp", "-nomp", "-hnoomp" -> openMp = false;
            case "-foffload" -> takeGccTargets(value);
            case "-ffast-math", "-Ofast", "-fno-fast-math", "-Kieee" -> {
                fastMath = flag.equals("-ffast-math") || flag.equals("-Ofast");
                fastHost = fastMath;
            }
            case "-Mfprelaxed" -> fastMath = true;
            case "-Minfo" -> explain |= value.isEmpty() || value.contains("acc") || value.contains("all");
            case "-cuda", "-Mcuda" -> cudaLibraries.add("cudart");
            case "-cudalib", "-Mcudalib" -> {
                cudaLibraries.addAll(List.of((value.isEmpty() ? "cublas,cufft,curand,cusparse" : value).split(",")));
                cudaLibraries.add("cudart");
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** nvfortran's {@code -stdpar} brings managed memory with it, unless a flag says otherwise. */
    void manageByDefault() {
        managed |= !separate;
    }

    private void takeOptions(String flag, String value) {
        for (String option : value.replaceAll("(tesla|nvidia|radeon):", "$1,").split(",", -1)) {
            switch (option) {
                case "gpu", "tesla", "nvidia", "radeon" -> targets.add("gpu");
                case "multicore" -> targets.add("multicore");
                case "host", "seq" -> targets.add("host");
                case "fastmath" -> fastMath = true;
                case "implicitsections", "noimplicitsections" -> implicitSections = !option.startsWith("no");
                case String _ when option.matches("(mem:)?(managed|unified)(:.*)?") -> managed = true;
                case String _
                when option.matches("no(managed|unified)|mem:separate.*") -> {
                    managed = false;
                    separate = true;
                }
                case "noautopar" ->
                    ignore.accept(
                            flag + "=" + option,
                            "a loop without a directive runs in parallel only where that changes no result");
                case "nofma" -> ignore.accept(flag + "=" + option, "regions may fuse a multiplication and an addition");
                case "autocompare", "redundant" ->
                    ignore.accept(flag + "=" + option, "run the program with `accrun --check` instead");
                default -> {
                    if (!option.isEmpty() && !option.matches(TUNING)) {
                        ignore.accept(flag + "=" + option, "accrun has nothing like it");
                    }
                }
            }
        }
    }

    /** The value is a list of targets, options for their compilers, or both. */
    private void takeGccTargets(String value) {
        if (value.equals("disable")) {
            targets.clear();
            targets.add("host");
        } else if (value.startsWith("nvptx") || value.startsWith("amdgcn")) {
            targets.add("gpu");
        }
    }

    /** {@code gpu}, {@code multicore}, {@code host}, or empty for the best that is there, as when several are named. */
    String target() {
        return targets.size() == 1
                ? targets.iterator().next()
                : targets.contains("gpu") || targets.isEmpty() ? "" : "multicore";
    }

    /** Where the CUDA toolkit is installed. */
    static Optional<Path> findToolkit() {
        return Stream.of(System.getenv("CUDA_HOME"), System.getenv("CUDA_PATH"), "/usr/local/cuda", "/usr")
                .filter(home -> home != null && Files.exists(Path.of(home, "include", "cuda_runtime.h")))
                .map(Path::of)
                .findFirst();
    }

    /** The flags that stand for {@code -cuda} and {@code -cudalib}. A program for NVIDIA's GPUs may include CUDA's headers without them. */
    List<String> cudaFlags(Supplier<Optional<Path>> search) {
        if (cudaLibraries.isEmpty()) {
            return targets.contains("gpu")
                    ? search.get().map(home -> "-idirafter" + home.resolve("include")).stream()
                            .toList()
                    : List.of();
        }
        Path toolkit = search.get()
                .orElseThrow(() -> Failure.machine(
                        "-cuda and -cudalib need the CUDA toolkit, which was not found; set CUDA_HOME to it"));
        List<String> flags =
                new ArrayList<>(List.of("-I" + toolkit.resolve("include"), "-L" + toolkit.resolve("lib64")));
        cudaLibraries.forEach(library -> flags.add("-l" + library));
        return flags;
    }
}
