package org.accrun.tools.run;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Program;
import org.accrun.runtime.AccRuntime;
import org.accrun.tools.advice.Ranking;
import org.accrun.tools.check.Checker;
import org.accrun.tools.events.Callbacks;
import org.accrun.tools.events.Notices;
import org.accrun.tools.explore.Attachment;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.profile.Profiler;
import org.accrun.tools.source.Sources;
import org.accrun.tools.view.HtmlPage;
import org.accrun.tools.view.KernelTimingData;
import org.accrun.tools.view.ProfileTables;
import org.accrun.tools.view.TraceFile;
import org.jspecify.annotations.Nullable;

/** Sets the tools that the options and the environment ask for to follow a run. */
final class Tools {
    private final Settings settings;
    private final IntFunction<Program> program;
    private final Supplier<Position> caller;
    private final PrintStream errors;
    private final long created = System.nanoTime();
    private @Nullable ReportFile html;
    private @Nullable ReportFile trace;

    Tools(Settings settings, PrintStream errors, IntFunction<Program> program, Supplier<Position> caller) {
        this.settings = settings;
        this.errors = errors;
        this.program = program;
        this.caller = caller;
    }

    void reserveFiles() {
        html = settings.reserve("the page", settings.html(), "run.html");
        trace = settings.reserve("the trace", settings.trace(), "trace.json");
    }

    void attach(AccRuntime runtime, Subject subject, @Nullable Attachment session, Consumer<Diagnostic> user) {
        if (settings.checks()) {
            runtime.observe(run -> new Checker(run, program, caller, settings.checked()));
            if (!subject.blindness().isEmpty()) {
                user.accept(Diagnostic.note(
                        new Position(subject.file().path().toString(), 0, 0),
                        "--check sees the host's own reads and writes only " + subject.blindness()));
            }
        }
        if (session != null) {
            session.attach(runtime, subject.file());
        }
        int notify = variable("NOTIFY");
        boolean timed = variable("TIME") != 0;
        String libraries = settings.runtime().environment().getOrDefault("ACC_PROFLIB", "");
        boolean calledBack = !libraries.isBlank() || subject.callsBack();
        if (notify == 0 && !timed && !calledBack && !settings.profiles()) {
            return;
        }
        Sources sources = new Sources(subject.file(), subject.inputs());
        if (notify != 0) {
            runtime.observe(_ -> new Notices(notify, sources, errors::println));
        }
        if (calledBack) {
            runtime.observe(run -> new Callbacks(
                    run,
                    sources,
                    Stream.of(libraries.split("[;:]"))
                            .filter(name -> !name.isBlank())
                            .toList()));
        }
        if (timed) {
            runtime.observe(run -> new Profiler(
                    sources,
                    run.report(),
                    0,
                    Profiler.Detail.LAUNCHES,
                    profile -> errors.print(KernelTimingData.of(profile))));
        }
        if (settings.profiles()) {
            Profiler.Detail detail = html != null || trace != null ? Profiler.Detail.TIMELINE : Profiler.Detail.SUMMARY;
            runtime.observe(run -> new Profiler(
                    sources,
                    run.report(),
                    (System.nanoTime() - created) / 1e9,
                    detail,
                    profile -> show(profile, subject.inputs().getFirst(), user)));
        }
    }

    private void show(Profile profile, Path name, Consumer<Diagnostic> user) {
        if (settings.profile()) {
            errors.println("\n" + ProfileTables.text(profile));
            Ranking.of(profile).worthwhile().forEach(advice -> user.accept(advice.diagnostic()));
        }
        if (html != null) {
            html.write(HtmlPage.of(profile, String.valueOf(name.getFileName())));
        }
        if (trace != null) {
            trace.write(TraceFile.of(profile));
        }
    }

    /** A variable that nvc reads, under any of the names that it has had. */
    private int variable(String suffix) {
        for (String prefix : List.of("NV_ACC_", "NVCOMPILER_ACC_", "PGI_ACC_")) {
            String value = settings.runtime()
                    .environment()
                    .getOrDefault(prefix + suffix, "")
                    .strip();
            try {
                if (!value.isEmpty()) {
                    return Integer.decode(value);
                }
            } catch (NumberFormatException e) {
                throw Failure.program(
                        Position.UNKNOWN, prefix + suffix + ": '" + value + "' is not a number such as 0 or 1");
            }
        }
        return 0;
    }
}
