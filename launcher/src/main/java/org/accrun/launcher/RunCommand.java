package org.accrun.launcher;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.directive.Spelling;
import org.accrun.frontend.elf.ElfFile;
import org.accrun.runtime.launch.Tuning;
import org.accrun.runtime.selection.RuntimeOptions;
import org.accrun.tools.check.CheckedPart;
import org.accrun.tools.run.Settings;
import org.graalvm.polyglot.Context;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code accrun FILE...}. */
@Command(
        name = "accrun",
        customSynopsis = {"accrun [OPTIONS] FILE... [-- ARGS...]", "       accrun COMMAND ..."},
        description = "Runs C, C++ and Fortran programs with OpenACC, on the GPU if there is one.%n",
        mixinStandardHelpOptions = true,
        versionProvider = RunCommand.Version.class,
        sortOptions = false,
        commandListHeading = "%nCommands:%n",
        footerHeading = "%nExamples:%n",
        footer = {
            "  accrun jacobi.c -- 4096              run, with an argument for the program",
            "  accrun --device=opencl a.c b.c       run two files on an OpenCL device",
            "  accrun explain solver.c              see which loops run in parallel, and why",
            "  accrun --profile a.c b.c             see where the time goes",
            "  accrun --check a.c b.c               look for races and stale copies",
            "  accrun compile -o prog.bc a.c b.c    compile once...",
            "  accrun --report run.json prog.bc     ...and run where there is no clang"
        })
final class RunCommand implements Callable<Integer> {
    private final List<String> programArguments;
    private final boolean closeContext;

    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "The C, C++, Fortran and .bc files of one program.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--device",
            paramLabel = "KIND[:N]",
            completionCandidates = DeviceKinds.class,
            description = "Where regions run: auto (the default), tornado, cuda, opencl, multicore or host.")
    private String device = "";

    @Option(names = "--strict", description = "Refuse what goes beyond the OpenACC specification.")
    private boolean strict;

    @Option(
            names = "--eager-copies",
            description = "Copy data at once, and keep none on the device unasked; for debuggers.")
    private boolean eagerCopies;

    @Option(names = "--fast-math", description = "Allow results looser than IEEE 754 in regions.")
    private boolean fastMath;

    @Option(
            names = "--tune",
            paramLabel = "WHEN",
            description =
                    "Time rival schedules of a loop: auto (in long runs on a GPU), now, or off for the same bits in every run.")
    private Tune tune = Tune.auto;

    @Option(
            names = "--check",
            description =
                    "Look for races, stale copies, accesses outside a section and missing waits. Regions take hundreds of times as long.")
    private boolean check;

    @Option(
            names = "--check-launches",
            paramLabel = "N",
            description = "Check only the first N launches of each region.")
    private @Nullable Long checkLaunches;

    @Option(
            names = "--check-only",
            paramLabel = "FILE[:LINE],...",
            description = "Check only the regions in these files, or on these lines.")
    private String checkOnly = "";

    @Option(names = "--profile", description = "Print where the time went, and what would save some.")
    private boolean profile;

    @Option(
            names = "--html",
            paramLabel = "FILE",
            description = "Write the profile as a page, with a timeline and a roofline.")
    private String html = "";

    @Option(names = "--trace", paramLabel = "FILE", description = "Write a trace that Perfetto opens.")
    private String trace = "";

    @Option(names = "--report", paramLabel = "FILE.json", description = "Write what ran where, and what was copied.")
    private String report = "";

    @Option(
            names = "--hot-launches",
            paramLabel = "N",
            description = "Under auto, a region moves to the device after N launches on the host.")
    private @Nullable Long hotLaunches;

    @Option(names = "--hot-work", paramLabel = "N", description = "...or once its launches come to N operations.")
    private @Nullable Long hotWork;

    @Mixin
    private CompilerFlags flags = new CompilerFlags();

    RunCommand(List<String> programArguments, boolean closeContext) {
        this.programArguments = programArguments;
        this.closeContext = closeContext;
    }

    List<String> programArguments() {
        return programArguments;
    }

    @Override
    public Integer call() {
        CommandLine line = Objects.requireNonNull(spec).commandLine();
        if (files.isEmpty()) {
            throw new CommandLine.ParameterException(line, "no file to run");
        }
        String first = files.getFirst();
        if (first.matches("[a-z]+") && !Files.exists(Path.of(first))) {
            String suggestion = Spelling.suggestion(first, line.getSubcommands().keySet());
            throw new CommandLine.ParameterException(line, "'" + first + "' is no command and no file" + suggestion);
        }
        if (files.size() == 1 && ElfFile.isElf(Path.of(first))) {
            List<String> options = new ArrayList<>(line.getParseResult().originalArgs());
            options.remove(first);
            throw LinkedProgram.become(first, options, programArguments);
        }
        Context context = builder().build();
        try {
            return Contexts.run(context, files, flags);
        } finally {
            if (closeContext) {
                context.close();
            }
        }
    }

    /** Takes the options of a linked file, whose command line is its own, and returns the flags among them. */
    CompilerFlags takeOptions(List<String> words) {
        try {
            new CommandLine(this)
                    .setExpandAtFiles(false)
                    .setOverwrittenOptionsAllowed(true)
                    .parseArgs(CompilerFlags.wrap(words).toArray(String[]::new));
            settings("", false);
        } catch (CommandLine.ParameterException mistake) {
            throw Failure.program(Position.UNKNOWN, LinkedOptions.VARIABLE + ": " + mistake.getMessage());
        }
        if (!files.isEmpty()) {
            throw Failure.program(
                    Position.UNKNOWN, LinkedOptions.VARIABLE + ": '" + files.getFirst() + "' is no option");
        }
        if (flags.needCompiler()) {
            throw Failure.program(
                    Position.UNKNOWN,
                    "-D, -U, -I, -std, -l and -L cannot change a program that is linked; give them to `accrun cc`");
        }
        return flags;
    }

    /** The settings of a native program that was built for {@code target}, and perhaps with looser arithmetic. */
    Settings settings(String target, boolean builtFast) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        if (isDeviceFree() && target.equals("gpu")) {
            environment.put("ACCRUN_BUILT_FOR", target);
        }
        RuntimeOptions runtime = new RuntimeOptions(
                device(target),
                strict,
                eagerCopies,
                Settings.kernelCache(),
                fastMath || builtFast || flags.sorted().fastMath(),
                threshold("--hot-launches", hotLaunches, RuntimeOptions.DEFAULT_HOT_LAUNCHES),
                threshold("--hot-work", hotWork, RuntimeOptions.DEFAULT_HOT_WORK),
                Settings.tuning(Tuning.Mode.valueOf(tune.name().toUpperCase(Locale.ROOT))),
                RuntimeOptions.Limits.NONE,
                environment);
        return new Settings(
                runtime, new CheckedPart(checkedLaunches(), checkOnly), profile, false, report, html, trace);
    }

    private boolean isDeviceFree() {
        return device.isEmpty()
                && System.getenv().getOrDefault("ACC_DEVICE_TYPE", "").isBlank();
    }

    /** A compiler's flag names the device only if nothing else does. */
    private String device(String target) {
        return isDeviceFree() && !target.equals("gpu") ? target : device;
    }

    private Context.Builder builder() {
        return Contexts.builder(device(flags.sorted().target()), programArguments)
                .option("openacc.Strict", String.valueOf(strict))
                .option("openacc.EagerCopies", String.valueOf(eagerCopies))
                .option(
                        "openacc.FastMath",
                        String.valueOf(fastMath || flags.sorted().fastMath()))
                .option("openacc.Tune", tune.name())
                .option("openacc.Profile", String.valueOf(profile))
                .option("openacc.Html", html)
                .option("openacc.Trace", trace)
                .option("openacc.Report", report)
                .option("openacc.Check", String.valueOf(checkedLaunches()))
                .option("openacc.CheckOnly", checkOnly)
                .option(
                        "openacc.HotLaunches",
                        String.valueOf(threshold("--hot-launches", hotLaunches, RuntimeOptions.DEFAULT_HOT_LAUNCHES)))
                .option(
                        "openacc.HotWork",
                        String.valueOf(threshold("--hot-work", hotWork, RuntimeOptions.DEFAULT_HOT_WORK)));
    }

    private long checkedLaunches() {
        if (checkLaunches != null && checkLaunches < 1) {
            throw new CommandLine.ParameterException(
                    Objects.requireNonNull(spec).commandLine(), "--check-launches takes a number from 1 up");
        }
        return checkLaunches != null ? checkLaunches : check || !checkOnly.isEmpty() ? Long.MAX_VALUE : 0;
    }

    private long threshold(String flag, @Nullable Long value, long otherwise) {
        if (value != null && value < 0) {
            throw new CommandLine.ParameterException(
                    Objects.requireNonNull(spec).commandLine(), flag + " takes a number that is not negative");
        }
        return value == null ? otherwise : value;
    }

    private enum Tune {
        auto,
        now,
        off
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"accrun " + Version.class.getPackage().getImplementationVersion()};
        }
    }
}
