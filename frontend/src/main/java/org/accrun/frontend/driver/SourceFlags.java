package org.accrun.frontend.driver;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.CompileOptions;

/**
 * The flags of {@code accrun cc}, as a command takes them that runs sources on Sulong. Those that shape machine code mean nothing there.
 *
 * @param target {@code gpu}, {@code multicore}, {@code host}, or empty
 */
public record SourceFlags(CompileOptions options, String target, boolean fastMath) {
    /** accrun's own long options begin with two dashes too. */
    private static final Pattern LONG = Pattern.compile(
            "--(restrict|c\\+\\+\\d+|(std|target|gcc-toolchain)=.*|(sysroot|param|diag.suppress|gnu).*|display_error_number|coverage|no_\\w+)");

    public static boolean isFlag(String word) {
        return word.startsWith("--") ? LONG.matcher(word).matches() : word.startsWith("-") && word.length() > 1;
    }

    /** Whether the next word belongs to it. */
    public static boolean takesValue(String flag) {
        return FlagRules.WITH_VALUE.contains(flag);
    }

    public static SourceFlags of(List<String> words, Consumer<Diagnostic> warnings) {
        List<String> all = new ArrayList<>(words);
        all.addFirst("-fopenmp");
        Request request = new Request(all, false, warnings);
        if (request.stage != Request.Stage.LINK
                || request.shared
                || request.output != null
                || request.dependencies.wanted) {
            throw Failure.program(Position.UNKNOWN, "only `accrun cc` writes objects, libraries and lists of headers");
        }
        List<String> flags = new ArrayList<>();
        for (String word : request.compilerFlags) {
            flags.add(word.startsWith("-") ? word : flags.removeLast().replace("--sysroot", "--sysroot=") + word);
        }
        List<String> idle = new ArrayList<>(request.code.instruments());
        idle.removeIf(flag -> flag.matches("-f(p-contract=.*|math-errno|no-sanitize.*)"));
        flags.stream().filter("-stdlib=libstdc++"::equals).forEach(idle::add);
        flags.removeAll(idle);
        idle.forEach(flag -> warnings.accept(Diagnostic.warning(
                Position.UNKNOWN, "'" + flag + "' is ignored: it needs a native program, from `accrun cc`")));
        Offloading offloading = request.offloading;
        flags.addAll(offloading.openMp ? List.of() : List.of("-fno-openmp"));
        flags.addAll(offloading.openAcc ? List.of() : List.of("-fno-openacc"));
        return new SourceFlags(
                new CompileOptions(
                        flags,
                        request.libraries(),
                        request.values("-L").stream().map(Path::of).toList(),
                        offloading.managed),
                offloading.target(),
                offloading.fastMath);
    }
}
