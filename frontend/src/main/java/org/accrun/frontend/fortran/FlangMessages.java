package org.accrun.frontend.fortran;

import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.mlir.MlirScanner;

/** Turns what flang prints into diagnostics. */
final class FlangMessages {
    private static final Pattern OF_SOURCE = Pattern.compile("(.+?):(\\d+):(\\d+): (error|because): (.*)");
    private static final Pattern OF_LOWERING =
            Pattern.compile("error: loc\\([^\"]*(\"[^\"]*\"):(\\d+):(\\d+).*?\\): (.*)");
    private static final Pattern UNIMPLEMENTED = Pattern.compile(".*not yet implemented: (.*)");
    private static final Pattern MODULE =
            Pattern.compile("Cannot (?:read|parse|use) module file for (?:sub)?module '(\\w+)': (.*)");
    private static final Pattern MISSING = Pattern.compile("^(?:there is no module|cannot read the module) '(\\w+)'");
    private static final Pattern OF_NVFORTRAN =
            Pattern.compile("cudafor|cu(blas|fft|rand|sparse|solver|tensor)\\w*|nvtx|accel_lib");
    private static final int MAX_ERRORS = 20;

    private FlangMessages() {}

    private static List<Diagnostic> parse(String output, UnaryOperator<String> fileNames) {
        Set<Diagnostic> found = new LinkedHashSet<>();
        for (String line : output.lines().toList()) {
            Matcher source = OF_SOURCE.matcher(line);
            Matcher lowering = OF_LOWERING.matcher(line);
            if (lowering.matches()) {
                Matcher missing = UNIMPLEMENTED.matcher(lowering.group(4));
                found.add(Diagnostic.error(
                        position(fileNames.apply(MlirScanner.unquote(lowering.group(1))), lowering),
                        "flang 22 cannot compile this: " + (missing.matches() ? missing.group(1) : lowering.group(4))));
            } else if (source.matches()) {
                Position position = position(fileNames.apply(source.group(1)), source);
                found.add(
                        source.group(4).equals("error")
                                ? Diagnostic.error(position, reworded(source.group(5)))
                                : Diagnostic.note(position, source.group(5)));
            }
        }
        // Other errors mostly follow from a module that is missing.
        List<Diagnostic> ofModules = found.stream()
                .filter(error -> MISSING.matcher(error.message()).find())
                .toList();
        return (ofModules.isEmpty() ? found : ofModules)
                .stream().limit(MAX_ERRORS).toList();
    }

    /** flang names a symptom where a module is absent or another compiler's. */
    private static String reworded(String message) {
        Matcher module = MODULE.matcher(message);
        if (!module.matches()) {
            return message;
        }
        String name = module.group(1);
        if (!module.group(2).endsWith("was not found")) {
            return "cannot read the module '" + name + "' (" + module.group(2)
                    + "); if another compiler made it, build its sources with `accrun fc`";
        }
        return "there is no module '" + name + "'; "
                + (OF_NVFORTRAN.matcher(name).matches()
                        ? "it is nvfortran's own, so declare what you call in an interface with bind(c)"
                        : "add its source, or name the directory of " + name + ".mod with -I");
    }

    static Failure failure(String output, Path source, UnaryOperator<String> fileNames) {
        List<Diagnostic> errors = parse(output, fileNames);
        if (!errors.isEmpty() && errors.getFirst().message().matches("bad character \\(0xf[ef]\\).*")) {
            return Failure.program(
                    errors.getFirst().position(),
                    "this file seems to be in UTF-16, which flang cannot read; save it as UTF-8");
        }
        return errors.isEmpty()
                ? Failure.program(
                        new Position(source.toString(), 0, 0),
                        "flang 22 failed: " + output.lines().limit(3).collect(Collectors.joining("\n")))
                : new Failure(Failure.Kind.PROGRAM, errors);
    }

    /** The modules for lack of which a compilation failed. */
    static List<String> missingModules(Failure failure) {
        return failure.diagnostics().stream()
                .flatMap(error -> MISSING.matcher(error.message()).results())
                .map(module -> module.group(1))
                .toList();
    }

    private static Position position(String file, Matcher message) {
        return new Position(file, Integer.parseInt(message.group(2)), Integer.parseInt(message.group(3)));
    }
}
