package org.accrun.launcher;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.accrun.frontend.Frontend;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code accrun compile}. */
@Command(
        name = "compile",
        description = "Compile a program to one file that runs without clang.",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = "  accrun compile -o prog.bc -DN=512 -I include main.c solver.c")
final class CompileCommand implements Runnable {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = "The C, C++, Fortran and .bc files of one program.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "-o", paramLabel = "OUTPUT", description = "The file to write (default: ${DEFAULT-VALUE}).")
    private Path output = Path.of("program.bc");

    @Mixin
    private CompilerFlags flags = new CompilerFlags();

    @Mixin
    HelpOption help = new HelpOption();

    @Override
    public void run() {
        new Frontend(flags.options(), System.err::println).compile(files, output);
    }
}
