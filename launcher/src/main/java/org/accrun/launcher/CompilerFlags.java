package org.accrun.launcher;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.CompileOptions;
import org.accrun.frontend.driver.SourceFlags;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The flags that accrun takes as a C compiler does. The help shows the commonest, and all are kept in their order, as for -DX -UX. */
final class CompilerFlags {
    private static final String ANY = "--compiler-flag";

    /** The short options that picocli reads. */
    private static final Pattern DECLARED = Pattern.compile("-[IDUlL].*|-o(?!penmp$).*|-(std|gpu)(=.*)?|-[hV]");

    private final List<String> words = new ArrayList<>();
    private @Nullable SourceFlags sorted;

    @CommandLine.Spec(CommandLine.Spec.Target.MIXEE)
    private CommandLine.Model.@Nullable CommandSpec command;

    @Option(names = "-l", paramLabel = "LIBRARY", description = "Link with a native library.")
    void library(String name) {
        words.add("-l" + name);
    }

    @Option(names = "-L", paramLabel = "DIR", description = "Look for libraries in DIR.")
    void libraryDirectory(Path directory) {
        words.add("-L" + directory);
    }

    @Option(names = "-I", paramLabel = "DIR", description = "Look for headers in DIR.")
    void include(String directory) {
        words.add("-I" + directory);
    }

    @Option(names = "-D", paramLabel = "NAME[=VALUE]", description = "Define a macro.")
    void define(String definition) {
        words.add("-D" + definition);
    }

    @Option(names = "-U", paramLabel = "NAME", description = "Undefine a macro.")
    void undefine(String name) {
        words.add("-U" + name);
    }

    @Option(names = "-std", paramLabel = "STANDARD", description = "The language standard, such as c11 or c++20.")
    void standard(String name) {
        words.add("-std=" + name);
    }

    @Option(
            names = "-gpu",
            paramLabel = "managed",
            description =
                    "Make all heap data present and coherent for regions. The other flags of `accrun cc` are taken too.")
    void gpu(String value) {
        words.add("-gpu=" + value);
    }

    @Option(names = ANY, hidden = true)
    void other(String word) {
        words.add(word.substring(1));
    }

    /** Puts each flag that follows no grammar of picocli's into an option that does. A blank keeps it from being taken for one. */
    static List<String> wrap(List<String> arguments) {
        List<String> wrapped = new ArrayList<>();
        boolean isValue = false;
        for (String word : arguments) {
            boolean isFlag = !isValue
                    && SourceFlags.isFlag(word)
                    && !DECLARED.matcher(word).matches()
                    && !word.matches("-\\d+");
            wrapped.add(isFlag || isValue ? ANY + "= " + word : word);
            isValue = isFlag && SourceFlags.takesValue(word);
        }
        return wrapped;
    }

    SourceFlags sorted() {
        if (sorted == null) {
            try {
                sorted = words.isEmpty()
                        ? new SourceFlags(CompileOptions.NONE, "", false)
                        : SourceFlags.of(words, System.err::println);
            } catch (Failure mistake) {
                throw new CommandLine.ParameterException(
                        Objects.requireNonNull(command).commandLine(),
                        mistake.diagnostics().getFirst().message());
            }
        }
        return sorted;
    }

    /** For a command that does not choose how the program runs. */
    CompileOptions options() {
        if (sorted().fastMath() || !List.of("", "gpu").contains(sorted().target())) {
            System.err.println(
                    Diagnostic.warning(
                            Position.UNKNOWN,
                            "the device and looser arithmetic are chosen when the program runs, with --device and --fast-math"));
        }
        return sorted().options();
    }

    /** Whether any of them has an effect only on compiling or linking. */
    boolean needCompiler() {
        CompileOptions options = sorted().options();
        return !options.compilerFlags().isEmpty()
                || !options.libraries().isEmpty()
                || !options.libraryDirectories().isEmpty();
    }

    /** Each flag that the language takes, as one word. */
    List<String> words() {
        CompileOptions options = sorted().options();
        List<String> joined = new ArrayList<>(options.compilerFlags());
        options.libraries().forEach(name -> joined.add("-l" + name));
        options.libraryDirectories().forEach(directory -> joined.add("-L" + directory));
        if (options.managed()) {
            joined.add("-gpu=managed");
        }
        return joined;
    }
}
