package org.accrun.language;

import com.oracle.truffle.api.TruffleLanguage.Env;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.Probes;
import org.accrun.frontend.ProgramFile;
import org.accrun.language.sulong.CallSites;
import org.accrun.language.sulong.HostProgram;
import org.accrun.runtime.AccRuntime;
import org.accrun.tools.advice.Advice;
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
    private final Env env;
    private final PrintStream errors;
    private final long created = System.nanoTime();
    private @Nullable ReportFile html;
    private @Nullable ReportFile trace;

    Tools(Env env, PrintStream errors) {
        this.env = env;
        this.errors = errors;
    }

    /** Finds a wrong path before anything is compiled. */
    void reserveFiles() {
        html = ReportFile.reserve("the page", OpenAccOptions.fileOf(env, OpenAccOptions.Html), "run.html");
        trace = ReportFile.reserve("the trace", OpenAccOptions.fileOf(env, OpenAccOptions.Trace), "trace.json");
    }

    Probes probes() {
        return checks() ? Probes.ACCESSES : profiles() || attachment() != null ? Probes.LOOPS : Probes.NONE;
    }

    private @Nullable Attachment attachment() {
        return env.getOptions().get(OpenAccOptions.Attached)
                ? (Attachment) env.asHostObject(env.importSymbol(Attachment.BINDING))
                : null;
    }

    private boolean profiles() {
        return env.getOptions().get(OpenAccOptions.Profile) || html != null || trace != null;
    }

    private boolean checks() {
        return env.getOptions().get(OpenAccOptions.Check) > 0;
    }

    /** Called on the program's main thread, before it is loaded. */
    void attach(AccRuntime runtime, ProgramFile file, List<Path> inputs) {
        Consumer<Diagnostic> user = message -> {
            errors.println(message);
            runtime.record(List.of(message));
        };
        if (checks()) {
            runtime.observe(run -> new Checker(
                    run, file::program, CallSites::current, env.getOptions().get(OpenAccOptions.Check)));
            if (file.path().equals(inputs.getFirst()) && !file.isPlain()) {
                user.accept(Diagnostic.note(
                        new Position(file.path().toString(), 0, 0),
                        "--check sees the host's own reads and writes only when it is given the sources"));
            }
        }
        if (attachment() instanceof Attachment session) {
            HostProgram.resetLibrary();
            session.attach(runtime, file);
        }
        int notify = variable("NOTIFY");
        boolean timed = variable("TIME") != 0;
        String libraries = env.getEnvironment().getOrDefault("ACC_PROFLIB", "");
        boolean calledBack = !libraries.isBlank() || file.mentions("acc_prof_register");
        if (notify == 0 && !timed && !calledBack && !profiles()) {
            return;
        }
        Sources sources = new Sources(file, inputs);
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
        if (profiles()) {
            Profiler.Detail detail = html != null || trace != null ? Profiler.Detail.TIMELINE : Profiler.Detail.SUMMARY;
            runtime.observe(run -> new Profiler(
                    sources,
                    run.report(),
                    (System.nanoTime() - created) / 1e9,
                    detail,
                    profile -> show(profile, inputs.getFirst(), user)));
        }
    }

    private void show(Profile profile, Path program, Consumer<Diagnostic> user) {
        if (env.getOptions().get(OpenAccOptions.Profile)) {
            errors.println("\n" + ProfileTables.text(profile));
            Advice.of(profile).forEach(advice -> user.accept(advice.diagnostic()));
        }
        if (html != null) {
            html.write(HtmlPage.of(profile, program.toString()));
        }
        if (trace != null) {
            trace.write(TraceFile.of(profile));
        }
    }

    /** A variable that nvc reads, under any of the names that it has had. */
    private int variable(String suffix) {
        for (String prefix : List.of("NV_ACC_", "NVCOMPILER_ACC_", "PGI_ACC_")) {
            String value =
                    env.getEnvironment().getOrDefault(prefix + suffix, "").strip();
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
