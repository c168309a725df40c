package org.accrun.frontend.driver;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.files.AtomicFile;
import org.accrun.frontend.fortran.FortranFlags;
import org.accrun.frontend.rewrite.RestrictKeyword;
import org.accrun.frontend.toolchain.Words;
import org.jspecify.annotations.Nullable;

/** A compiler's command line, sorted. No library for options reads one, since its flags follow no single grammar. */
final class Request {
    /** The last step that is taken. Of two that are asked for, the earlier wins. */
    enum Stage {
        PREPROCESS,
        CHECK,
        COMPILE,
        LINK
    }

    /** Far more than a build uses, and reached at once by a file that names itself. */
    private static final int MOST_RESPONSE_FILES = 1000;

    final List<Input> inputs = new ArrayList<>();
    final List<String> compilerFlags = new ArrayList<>();

    /** Those that shape the output of {@code -E}. */
    final List<String> listingFlags = new ArrayList<>();

    /** With the inputs among them, since order matters. */
    final List<String> linkerArguments = new ArrayList<>();

    /** Flags that clang answers, such as {@code -dumpmachine}. */
    final List<String> questions = new ArrayList<>();

    final Dependencies dependencies = new Dependencies();
    final Offloading offloading = new Offloading(this::ignore);
    final CodeFlags code = new CodeFlags();
    Stage stage = Stage.LINK;

    @Nullable
    Path output;

    boolean shared;
    boolean verbose;

    /** A link also writes a {@code program.bc}. */
    boolean bitcode;

    final boolean cxxDriver;
    private final Consumer<Diagnostic> warnings;
    private final Deque<String> rest;
    private Input.@Nullable Language language;
    private int responseFiles;

    Request(List<String> arguments, boolean cxxDriver, Consumer<Diagnostic> warnings) {
        this(arguments, cxxDriver, Offloading::findToolkit, warnings);
    }

    Request(
            List<String> arguments,
            boolean cxxDriver,
            Supplier<Optional<Path>> cudaToolkit,
            Consumer<Diagnostic> warnings) {
        this.cxxDriver = cxxDriver;
        this.warnings = warnings;
        this.rest = new ArrayDeque<>(arguments);
        takeRest();
        rest.addAll(offloading.cudaFlags(cudaToolkit));
        takeRest();
        if (compilerFlags.contains(FortranFlags.STDPAR)) {
            if (inputs.stream().anyMatch(Input::isCxx)) {
                throw Failure.program(
                        Position.UNKNOWN,
                        "'-stdpar' is not supported for C++: accrun offloads only OpenACC regions and Fortran's `do concurrent`");
            }
            offloading.manageByDefault();
        }
        if (offloading.implicitSections) {
            compilerFlags.add("-D__ACCRUN_IMPLICIT_SECTIONS");
        }
        if (dependencies.only) {
            stage = Stage.PREPROCESS;
        }
    }

    /** The names that {@code -l} gives. */
    List<String> libraries() {
        return values("-l");
    }

    List<String> values(String linkerFlag) {
        return linkerArguments.stream()
                .filter(word -> word.startsWith(linkerFlag))
                .map(word -> word.substring(linkerFlag.length()))
                .toList();
    }

    private void takeRest() {
        while (!rest.isEmpty()) {
            String word = rest.pop();
            if (word.startsWith("@")) {
                insert(responseFile(word.substring(1)));
            } else if (word.equals("-") || !word.startsWith("-")) {
                takeInput(word);
            } else if (!FlagRules.WITH_VALUE.contains(word)) {
                takeFlag(word, List.of(word));
            } else if (rest.isEmpty()) {
                throw Failure.program(Position.UNKNOWN, word + " needs a value");
            } else {
                String value = rest.pop();
                takeFlag(word + value, word.length() == 2 ? List.of(word + value) : List.of(word, value));
            }
        }
    }

    private void insert(List<String> words) {
        words.reversed().forEach(rest::push);
    }

    private List<String> responseFile(String name) {
        if (++responseFiles > MOST_RESPONSE_FILES) {
            throw Failure.program(
                    new Position(name, 0, 0),
                    "more than " + MOST_RESPONSE_FILES + " response files; does one name itself?");
        }
        try {
            return Words.split(new String(Files.readAllBytes(Path.of(name)), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw Failure.program(new Position(name, 0, 0), "cannot be read: " + AtomicFile.reason(e));
        }
    }

    private void takeInput(String name) {
        Input.Language byName = Input.Language.of(name.equals("-") ? ".c" : language == null ? name : "", cxxDriver);
        inputs.add(new Input(Path.of(name), language == null ? byName : language, linkerArguments.size()));
        linkerArguments.add(name);
    }

    /** {@code flag} is joined to its value, and {@code words} are as clang takes them. */
    private void takeFlag(String flag, List<String> words) {
        switch (flag) {
            case "-E" -> stopAfter(Stage.PREPROCESS);
            case "-fsyntax-only" -> stopAfter(Stage.CHECK);
            case "-c" -> stopAfter(Stage.COMPILE);
            case "-shared" -> shared = true;
            case "--bitcode" -> bitcode = true;
            case "-v", "--verbose" -> verbose = true;
            case "-P", "-C", "-CC", "-dM", "-dD" -> listingFlags.add(flag);
            case "-dumpversion", "-dumpmachine" -> questions.add(flag);
            case "-dumpfullversion" -> questions.add("-dumpversion");
            case "-c89", "-c99", "-c11", "-c17", "-c18" -> compilerFlags.add("-std=gnu" + flag.substring(2));
            case "--c++11", "--c++14", "--c++17", "--c++20", "--c++23" ->
                compilerFlags.add("-std=gnu" + flag.substring(3));
            case "--restrict", "-restrict", "-hrestrict" -> compilerFlags.add(RestrictKeyword.FLAG);
            case "-h" -> rest.push("-h" + (rest.isEmpty() ? "" : rest.pop()));
            case "-hpragma=acc" -> rest.push("-acc");
            case "-acc" -> {
                boolean valued = !rest.isEmpty() && rest.peek().matches("(very)?strict|(no)?autopar|sync|(no)?wait");
                offloading.take(valued ? "-acc=" + rest.pop() : flag);
            }
            case "-s" -> {
                // Cray's sets a default kind, and the linker's strips.
                if (!rest.isEmpty() && rest.peek().matches("(real|integer)(32|64)")) {
                    rest.push("-s" + rest.pop());
                } else {
                    linkerArguments.add(flag);
                }
            }
            // PGI's runtime, which older Makefiles name.
            case "-lpgacc", "-laccapi" -> {}
            case "-hpragma=omp" -> rest.push("-fopenmp");
            case "--no_exceptions" -> compilerFlags.add("-fno-exceptions");
            case "-Muchar" -> compilerFlags.add("-funsigned-char");
            case "-Mschar" -> compilerFlags.add("-fsigned-char");
            default -> takePrefixed(flag, words);
        }
    }

    private void takePrefixed(String flag, List<String> words) {
        if (flag.startsWith("-o")) {
            output = Path.of(flag.substring(2));
        } else if (flag.startsWith("-x")) {
            language = flag.equals("-xnone") ? null : Input.Language.named(flag.substring(2));
        } else if (flag.startsWith("-Wp,")) {
            insert(List.of(
                    flag.substring(4).replaceFirst("^(-MM?D),", "$1,-MF,").split(",")));
        } else if (flag.startsWith("--std=") || flag.startsWith("-hstd=")) {
            rest.push("-" + flag.substring(2));
        } else if (flag.startsWith("-print-") || flag.startsWith("--print-")) {
            questions.add(flag);
        } else if (FortranFlags.translate(flag).isPresent()) {
            compilerFlags.addAll(FortranFlags.translate(flag).orElseThrow());
        } else if (flag.equals("-Ofast")) {
            rest.push("-ffast-math");
            code.take(flag);
        } else if (!dependencies.take(flag) && !offloading.take(flag) && !code.take(flag)) {
            apply(
                    FlagRules.find(flag)
                            .orElseThrow(() -> Failure.program(Position.UNKNOWN, "unknown option '" + flag + "'")),
                    words);
        }
    }

    private void apply(FlagRules.Rule rule, List<String> words) {
        switch (rule.treatment()) {
            case COMPILER -> compilerFlags.addAll(words);
            case LINKER -> linkerArguments.addAll(words);
            case BOTH -> {
                compilerFlags.addAll(words);
                linkerArguments.addAll(words);
            }
            case CODE -> words.forEach(code::shape);
            case INSTRUMENT -> words.forEach(code::instrument);
            case DROPPED -> {}
            case WARNING -> ignore(String.join(" ", words), rule.reason());
            case ERROR ->
                throw Failure.program(
                        Position.UNKNOWN, "'" + String.join(" ", words) + "' is not supported: " + rule.reason());
        }
    }

    private void ignore(String flag, String reason) {
        warnings.accept(Diagnostic.warning(Position.UNKNOWN, "'" + flag + "' is ignored: " + reason));
    }

    private void stopAfter(Stage last) {
        stage = last.compareTo(stage) < 0 ? last : stage;
    }
}
