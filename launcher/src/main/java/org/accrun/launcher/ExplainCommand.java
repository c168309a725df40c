package org.accrun.launcher;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.frontend.Frontend;
import org.accrun.frontend.ProgramFile;
import org.accrun.tools.explain.Explain;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code accrun explain}. */
@Command(
        name = "explain",
        description = "Show each loop's verdict and reason, without running.",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {"  accrun explain solver.c", "  accrun explain --gpu --assume n=4096 --kernel solver.c"})
final class ExplainCommand implements Runnable {
    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "The C, C++, Fortran and .bc files of one program, or some of them.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--device",
            paramLabel = "KIND[:N]",
            completionCandidates = DeviceKinds.class,
            description = "The device to map loops for (default: auto).")
    private String device = "";

    @Option(names = "--gpu", description = "Map loops for a typical NVIDIA GPU, whether or not one is here.")
    private boolean gpu;

    @Option(names = "--assume", paramLabel = "NAME=VALUE", description = "Suppose this value for an integer variable.")
    private Map<String, Long> given = new HashMap<>();

    @Option(names = "--all", description = "List every loop of a large program, in place of a summary.")
    private boolean all;

    @Option(
            names = "--only",
            paramLabel = "PART",
            description = "List only this FILE, FUNCTION, or the region at FILE:LINE.")
    private List<String> only = new ArrayList<>();

    @Option(names = "--ir", description = "Show the kernel IR too.")
    private boolean ir;

    @Option(names = "--kernel", description = "Show the generated kernels too.")
    private boolean kernels;

    @Mixin
    private CompilerFlags flags = new CompilerFlags();

    @Mixin
    HelpOption help = new HelpOption();

    @Override
    public void run() {
        Frontend frontend = new Frontend(flags.options(), System.err::println);
        frontend.allowPartial();
        ProgramFile program = ProgramFile.read(frontend.compileCached(files));
        System.out.println(new Explain(device, gpu, given, all, only, ir, kernels).of(program, files));
    }
}
