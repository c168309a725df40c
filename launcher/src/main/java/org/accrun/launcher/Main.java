package org.accrun.launcher;

import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.accrun.compiler.diagnostic.Failure;
import picocli.CommandLine;

/** Reads the command line and runs {@link RunCommand} or one of its subcommands. */
public final class Main {
    /** C functions nest on the Java stack, at several times their native size. */
    private static final long STACK_BYTES = 128L << 20;

    private static final int USAGE = 2;
    private static final int BUG = 70;

    private Main() {}

    public static void main(String[] arguments) throws InterruptedException {
        if (arguments.length > 0 && areFilesAndSettings(List.of(arguments).subList(0, 1))) {
            Contexts.Ahead.start();
        }
        // Closing the context would wait for threads that the program has left running.
        System.exit(run(arguments, false));
    }

    /** Does what the command does and frees what it took, so that one JVM can run many. Gives the exit status. */
    public static int run(String[] arguments) throws InterruptedException {
        return run(arguments, true);
    }

    private static int run(String[] arguments, boolean closeContext) throws InterruptedException {
        if (DriverCommand.isNamedBy(List.of(arguments))) {
            return onLargeStack(() -> drive(List.of(arguments)));
        }
        return onLargeStack(() -> execute(List.of(arguments), closeContext));
    }

    private static int drive(List<String> arguments) {
        try {
            DriverCommand.run(arguments);
            return 0;
        } catch (Failure failure) {
            return explain(failure);
        }
    }

    static int onLargeStack(IntSupplier work) throws InterruptedException {
        AtomicInteger status = new AtomicInteger(BUG);
        Thread thread = new Thread(null, () -> status.set(work.getAsInt()), "program", STACK_BYTES);
        thread.setUncaughtExceptionHandler((_, thrown) -> explain(thrown));
        thread.start();
        thread.join();
        return status.get();
    }

    private static int execute(List<String> arguments, boolean closeContext) {
        int split = arguments.contains("--") ? arguments.indexOf("--") : arguments.size();
        List<String> forProgram = arguments.subList(Math.min(split + 1, arguments.size()), arguments.size());
        List<String> own = arguments.subList(0, split);
        CommandLine line = new CommandLine(new RunCommand(forProgram, closeContext));
        // Reading the commands' annotations takes a tenth of a second, which files and settings alone are spared.
        if (!areFilesAndSettings(own)) {
            line.addSubcommand(CompileCommand.class)
                    .addSubcommand(DriverCommand.class)
                    .addSubcommand(CompareCommand.class)
                    .addSubcommand(DevicesCommand.class)
                    .addSubcommand(ExplainCommand.class)
                    .addSubcommand(ExploreCommand.class)
                    .addSubcommand(CompletionCommand.class);
        }
        return line.setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setParameterExceptionHandler((mistake, _) -> explainUsage(mistake))
                .setExecutionExceptionHandler((thrown, _, _) -> explain(thrown))
                .execute(CompilerFlags.wrap(own).toArray(String[]::new));
    }

    private static boolean areFilesAndSettings(List<String> words) {
        for (String word : words) {
            if (!word.contains(".") && !word.contains("=")) {
                return false;
            }
        }
        return true;
    }

    private static int explainUsage(CommandLine.ParameterException mistake) {
        PrintWriter errors = mistake.getCommandLine().getErr();
        errors.println("accrun: error: " + mistake.getMessage());
        CommandLine.UnmatchedArgumentException.printSuggestions(mistake, errors);
        errors.println("accrun: note: `accrun --help` lists the options; the program's own arguments go after --");
        return USAGE;
    }

    static int explain(Throwable thrown) {
        if (System.getenv("ACCRUN_DEBUG") != null) {
            thrown.printStackTrace(System.err);
        }
        if (thrown instanceof Failure) {
            System.err.println(thrown.getMessage());
            return 1;
        }
        System.err.println("accrun: error: this is a bug in accrun: " + thrown);
        System.err.println("accrun: note: run again with ACCRUN_DEBUG=1 to see where it happened");
        return BUG;
    }
}
