package org.accrun.launcher;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.accrun.tools.explore.Attachment;
import org.accrun.tools.explore.Runner;
import org.accrun.tools.explore.Session;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code accrun explore}. */
@Command(
        name = "explore",
        description = "Run, look, change a schedule and compare, at a prompt.",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {"  accrun explore jacobi.c -- 1024", "  echo run | accrun explore --device=multicore jacobi.c"})
final class ExploreCommand implements Callable<Integer>, Runner {
    @ParentCommand
    private @Nullable RunCommand parent;

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "The C, C++, Fortran and .bc files of one program. Its arguments go after --.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--device",
            paramLabel = "KIND[:N]",
            completionCandidates = DeviceKinds.class,
            description = "Where regions run at first (default: auto).")
    private String firstDevice = "";

    @Mixin
    private CompilerFlags flags = new CompilerFlags();

    @Mixin
    HelpOption help = new HelpOption();

    private volatile @Nullable Context running;

    @Override
    public Integer call() throws IOException {
        try (Prompt prompt = Prompt.open();
                Session session = new Session(
                        files.stream().map(Path::of).toList(), flags.options(), firstDevice, this, prompt)) {
            session.load();
            return prompt.serve(session);
        }
    }

    @Override
    public int run(String device, Attachment attachment) {
        Context context = Contexts.builder(
                        device, Objects.requireNonNull(parent).programArguments())
                .option("openacc.Attached", "true")
                .build();
        context.getPolyglotBindings().putMember(Attachment.BINDING, attachment);
        running = context;
        try {
            return Contexts.run(context, files, flags);
        } catch (PolyglotException e) {
            if (!e.isCancelled()) {
                throw e;
            }
            return INTERRUPTED;
        } finally {
            running = null;
            // Without cancelling, this would wait for threads that the program has left running.
            context.close(true);
        }
    }

    @Override
    public void interrupt() {
        if (running instanceof Context context) {
            Thread.ofPlatform().daemon().start(() -> context.close(true));
        }
    }
}
