package org.accrun.language;

import com.oracle.truffle.api.TruffleLanguage.Env;
import com.oracle.truffle.api.source.Source;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.Frontend;
import org.accrun.frontend.ProgramFile;
import org.accrun.language.sulong.CallSites;
import org.accrun.language.sulong.HostProgram;
import org.accrun.runtime.AccRuntime;
import org.jspecify.annotations.Nullable;

/** One program, from its sources to its end. Every way out passes through {@link #end}. */
final class Run {
    private final Env env;
    private final PrintStream errors;
    private final AccRuntime runtime;
    private final HostProgram host;
    private final Tools tools;
    private final boolean ownsProcess;
    private final Thread onShutdown = new Thread(this::interrupted);
    private @Nullable FaultHandler faults;
    private @Nullable ProgramFile file;
    private @Nullable ReportFile report;
    private @Nullable Stop ending;
    private boolean devicesClosed;
    private volatile boolean cutShort;

    Run(Env env) {
        this.env = env;
        this.errors = new PrintStream(env.err(), true, StandardCharsets.UTF_8);
        this.runtime = new AccRuntime(
                OpenAccOptions.forRuntime(env),
                () -> Objects.requireNonNull(file).program(),
                message -> errors.println(located(message)));
        this.tools = new Tools(env, errors);
        this.host = new HostProgram(env);
        this.ownsProcess = env.getOptions().get(OpenAccOptions.OwnsProcess);
    }

    /** A routine of the API does not know the line that called it. */
    private static Diagnostic located(Diagnostic message) {
        return message.severity() == Diagnostic.Severity.WARNING
                        && message.position().file().isEmpty()
                ? new Diagnostic(message.severity(), CallSites.current(), message.variable(), message.message())
                : message;
    }

    /** Compiles and loads the program, which runs its constructors. */
    LoadedProgram load(Source source) {
        try {
            if (file != null) {
                throw Failure.program(
                        Position.UNKNOWN, "a context holds one program; make another for " + source.getName());
            }
            report = ReportFile.reserve("the report", env.getOptions().get(OpenAccOptions.Report), "run.json");
            tools.reserveFiles();
            if (ownsProcess) {
                Runtime.getRuntime().addShutdownHook(onShutdown);
                faults = FaultHandler.install(this::signalled);
            }
            ProgramInputs inputs = ProgramInputs.of(source);
            Frontend frontend = new Frontend(inputs.options(), this::tell);
            frontend.insert(tools.probes());
            Path path = frontend.compileCached(inputs.files());
            file = ProgramFile.read(path);
            if (inputs.files().size() == 1
                    && Frontend.isPlainBitcode(inputs.files().getFirst())) {
                tell(Diagnostic.note(
                        new Position(inputs.files().getFirst().toString(), 0, 0),
                        "clang discarded any OpenACC directives of this bitcode, so it runs on the host; "
                                + "`accrun compile -o prog.bc FILE...` keeps them"));
            }
            tools.attach(runtime, file, inputs.files());
            if (!file.isPlain()) {
                runtime.anticipate(file.keepsData());
            }
            // A library may have a clock of its own.
            if (file.libraries().isEmpty()) {
                runtime.allowRunningAhead();
            }
            if (!env.getOptions().get(OpenAccOptions.Report).isEmpty()) {
                runtime.timeKernels();
            }
            host.load(inputs.files().getFirst(), file, runtime.entryPoints(), runtime::catchUp);
            return new LoadedProgram(this);
        } catch (RuntimeException | VirtualMachineError | LinkageError | AssertionError thrown) {
            throw new ProgramExit(end(explain(thrown)));
        }
    }

    /** Runs {@code main} and gives the exit status. */
    int main() {
        Stop stop;
        try {
            stop = Stop.exit(host.main());
            runtime.finish();
        } catch (RuntimeException | VirtualMachineError | LinkageError | AssertionError thrown) {
            stop = explain(thrown);
        }
        stop = end(stop);
        closeDevices();
        if (!stop.diagnostics().isEmpty()) {
            throw new ProgramExit(stop);
        }
        return stop.status();
    }

    /** Makes what stops a thread of the program stop the whole run, as it would in C. */
    void watch(Thread thread) {
        if (host.hasStarted()) {
            thread.setUncaughtExceptionHandler((_, thrown) -> endFromElsewhere(explain(thrown)));
            if (thread.equals(Thread.currentThread())) {
                host.guardStack();
            }
        }
    }

    Bindings bindings() {
        return new Bindings(env);
    }

    void dispose() {
        if (ending == null && host.hasStarted()) {
            interrupted();
        }
        if (ownsProcess) {
            Runtime.getRuntime().removeShutdownHook(onShutdown);
        }
        closeDevices();
        host.dispose();
    }

    private void closeDevices() {
        if (!devicesClosed) {
            devicesClosed = true;
            runtime.close();
        }
    }

    private void tell(Diagnostic diagnostic) {
        errors.println(diagnostic);
        runtime.record(List.of(diagnostic));
    }

    private Stop explain(Throwable thrown) {
        if (env.getEnvironment().containsKey("ACCRUN_DEBUG")) {
            thrown.printStackTrace(errors);
        }
        // Java learns of a bad access a little late, so the program may have tripped over what it read meanwhile.
        OptionalLong address = faults == null ? OptionalLong.empty() : faults.address();
        if (address.isEmpty()) {
            return Stop.of(thrown);
        }
        return badAccess(address.getAsLong(), CallSites.of(thrown));
    }

    private Stop badAccess(long address, Position position) {
        return host.isBelowStack(address) ? Stop.stackOverflow(position) : Stop.badPointer(position, address);
    }

    private void signalled(int signal) {
        Position position = CallSites.current();
        OptionalLong address = Objects.requireNonNull(faults).address();
        end(address.isPresent() ? badAccess(address.getAsLong(), position) : Stop.signal(signal, position));
    }

    /** The JVM is going down, as after Ctrl-C, or the context is being closed. Either sets the status itself. */
    private void interrupted() {
        cutShort = true;
        end(Stop.exit(0));
    }

    private void endFromElsewhere(Stop stop) {
        int status = end(stop).status();
        if (ownsProcess) {
            Runtime.getRuntime().halt(status);
        }
        env.getContext().closeCancelled(null, new ProgramExit(stop).getMessage());
    }

    /** Flushes the program's output, shows the messages and writes the report. The first stop is the one that counts. */
    private synchronized Stop end(Stop stop) {
        if (ending != null) {
            return ending;
        }
        host.abandon();
        stop.diagnostics().forEach(this::tell);
        ending = stop;
        try {
            if (!runtime.endObserving(stop.diagnostics().isEmpty() && !cutShort) && stop.status() == 0) {
                ending = Stop.exit(1);
            }
            host.abandon(); // flushes what a tool's callbacks have printed since
            if (report != null) {
                report.write(runtime.report());
            }
        } catch (Failure unwritten) {
            ending = Stop.of(unwritten);
            ending.diagnostics().forEach(errors::println);
        }
        return ending;
    }
}
