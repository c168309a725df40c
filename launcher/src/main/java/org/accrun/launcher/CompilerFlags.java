package org.accrun.launcher;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.CompileOptions;
import org.accrun.frontend.driver.Offloading;
import picocli.CommandLine.Option;

/** The flags that accrun takes as a C compiler does. */
final class CompilerFlags {
    private final List<String> forClang = new ArrayList<>();
    private final List<String> offloading = new ArrayList<>();

    @Option(names = "-l", paramLabel = "LIBRARY", description = "Link with a native library.")
    private List<String> libraries = new ArrayList<>();

    @Option(names = "-L", paramLabel = "DIR", description = "Look for libraries in DIR.")
    private List<Path> libraryDirectories = new ArrayList<>();

    // These are methods because their order matters, as in -DX -UX.
    @Option(names = "-I", paramLabel = "DIR", description = "Look for headers in DIR.")
    void include(String directory) {
        add("-I", directory);
    }

    @Option(names = "-D", paramLabel = "NAME[=VALUE]", description = "Define a macro.")
    void define(String definition) {
        add("-D", definition);
    }

    @Option(names = "-U", paramLabel = "NAME", description = "Undefine a macro.")
    void undefine(String name) {
        add("-U", name);
    }

    @Option(names = "-std", paramLabel = "STANDARD", description = "The language standard, such as c11 or c++20.")
    void standard(String name) {
        add("-std=", name);
    }

    @Option(
            names = "-gpu",
            paramLabel = "managed",
            description = "Make all heap data present and coherent for regions.")
    void gpu(String value) {
        offloading.add("-gpu=" + value);
    }

    @Option(names = "-ta", hidden = true)
    void target(String value) {
        offloading.add("-ta=" + value);
    }

    CompileOptions options() {
        return new CompileOptions(forClang, libraries, libraryDirectories, isManaged());
    }

    /** Whether any of them has an effect only on compiling or linking. */
    boolean needCompiler() {
        return !forClang.isEmpty() || !libraries.isEmpty() || !libraryDirectories.isEmpty();
    }

    private boolean isManaged() {
        return !offloading.isEmpty()
                && Offloading.asksForManagedMemory(
                        offloading,
                        (flag, reason) -> System.err.println(
                                Diagnostic.warning(Position.UNKNOWN, flag + " is ignored: " + reason)));
    }

    /** Each flag as one word. */
    List<String> words() {
        List<String> words = new ArrayList<>(forClang);
        libraries.forEach(name -> words.add("-l" + name));
        libraryDirectories.forEach(directory -> words.add("-L" + directory));
        if (isManaged()) {
            words.add("-gpu=managed");
        }
        return words;
    }

    private void add(String flag, String value) {
        forClang.add(flag + value);
    }
}
