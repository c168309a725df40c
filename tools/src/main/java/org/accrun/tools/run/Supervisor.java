package org.accrun.tools.run;

import java.io.PrintStream;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Program;
import org.accrun.runtime.AccRuntime;
import org.accrun.tools.explore.Attachment;
import org.jspecify.annotations.Nullable;

/** Sets a runtime up for one program, and ends its run. Every way out passes through {@link #end}. */
public final class Supervisor {
    private final Settings settings;
    private final PrintStream errors;
    private final AccRuntime runtime;
    private final Tools tools;
    private @Nullable ReportFile report;
    private volatile @Nullable Stop ending;

    /**
     * Opens nothing yet.
     *
     * @param program gives the one that holds a region
     * @param caller finds the line of host code that the calling thread is at
     */
    public Supervisor(Settings settings, PrintStream errors, IntFunction<Program> program, Supplier<Position> caller) {
        this.settings = settings;
        this.errors = errors;
        this.runtime = new AccRuntime(settings.runtime(), program, message -> errors.println(located(message, caller)));
        this.tools = new Tools(settings, errors, program, caller);
    }

    /** A routine of the API does not know the line that called it. The column may be one of the code that a directive became. */
    private static Diagnostic located(Diagnostic message, Supplier<Position> caller) {
        if (message.severity() != Diagnostic.Severity.WARNING
                || !message.position().file().isEmpty()) {
            return message;
        }
        Position call = caller.get();
        return new Diagnostic(
                message.severity(), new Position(call.file(), call.line(), 0), message.variable(), message.message());
    }

    public AccRuntime runtime() {
        return runtime;
    }

    /** Finds a wrong path before anything is compiled. */
    public void reserveFiles() {
        report = settings.reserve("the report", settings.report(), "run.json");
        tools.reserveFiles();
    }

    /** Called on the program's main thread, before any of its code. A session of {@code explore} may be {@code attached}. */
    public void prepare(Subject subject, @Nullable Attachment attached) {
        if (subject.managed()) {
            runtime.manageHeap();
        }
        tools.attach(runtime, subject, attached, this::tell);
        runtime.shareDeviceWith(subject.libraries());
        if (!subject.file().isPlain()) {
            runtime.anticipate(subject.file().keepsData(), subject.endsDrivers());
        }
        runtime.allowRunningAhead(!subject.libraries().isEmpty());
        if (settings.timesKernels()) {
            runtime.timeKernels();
        }
    }

    public void tell(Diagnostic diagnostic) {
        errors.println(diagnostic);
        runtime.record(List.of(diagnostic));
    }

    /** How the program has ended, if it has. */
    public @Nullable Stop ending() {
        return ending;
    }

    /**
     * Shows the messages and writes the report. The first stop is the one that counts.
     *
     * @param flush empties the program's buffers of output
     */
    public synchronized Stop end(Stop stop, boolean cutShort, Runnable flush) {
        if (ending instanceof Stop first) {
            return first;
        }
        flush.run();
        stop.diagnostics().forEach(runtime::tell);
        Stop result = stop;
        ending = stop;
        try {
            if (!runtime.endObserving(stop.diagnostics().isEmpty() && !cutShort) && stop.status() == 0) {
                result = Stop.exit(1);
            }
            flush.run(); // a tool's callbacks may have printed since
            if (report != null) {
                report.write(runtime.report());
            }
        } catch (Failure unwritten) {
            result = Stop.of(unwritten, Position.UNKNOWN);
            result.diagnostics().forEach(errors::println);
        }
        ending = result;
        return result;
    }
}
