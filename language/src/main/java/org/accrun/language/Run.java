package org.accrun.language;

import com.oracle.truffle.api.TruffleLanguage.Env;
import com.oracle.truffle.api.TruffleSafepoint;
import com.oracle.truffle.api.interop.ExceptionType;
import com.oracle.truffle.api.source.Source;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.Frontend;
import org.accrun.frontend.Libraries;
import org.accrun.frontend.Probes;
import org.accrun.frontend.ProgramFile;
import org.accrun.language.calls.Calls;
import org.accrun.language.calls.Members;
import org.accrun.language.sulong.HostProgram;
import org.accrun.language.sulong.access.CallSites;
import org.accrun.runtime.AccRuntime;
import org.accrun.tools.explore.Attachment;
import org.accrun.tools.run.Settings;
import org.accrun.tools.run.Stop;
import org.accrun.tools.run.Subject;
import org.accrun.tools.run.Supervisor;
import org.jspecify.annotations.Nullable;

/** One program, from its sources to its end. Every way out passes through {@link #end}. */
final class Run {
    private final Env env;
    private final PrintStream errors;
    private final AccRuntime runtime;
    private final HostProgram host;
    private final Settings settings;
    private final Supervisor supervisor;
    private final CallFailures failures;
    private final Calls calls;
    private final boolean ownsProcess;
    private final Lock loading = new ReentrantLock();
    private final Thread onShutdown = new Thread(this::interrupted);
    private @Nullable FaultHandler faults;
    private @Nullable ProgramFile file;

    private @Nullable Source source;
    private @Nullable LoadedProgram program;
    private volatile @Nullable Members members;

    private boolean devicesClosed;
    private volatile boolean cutShort;

    Run(Env env) {
        this.env = env;
        this.errors = new PrintStream(env.err(), true, StandardCharsets.UTF_8);
        this.settings = OpenAccOptions.settings(env);
        this.supervisor = new Supervisor(
                settings, errors, _ -> Objects.requireNonNull(file).program(), CallSites::current);
        this.runtime = supervisor.runtime();
        this.host = new HostProgram(env, env.getOptions().get(OpenAccOptions.OwnsProcess));
        this.failures = new CallFailures(this, runtime);
        this.calls = new Calls(OpenAccLanguage.class, env, host, runtime.outsideCalls(), failures);
        this.ownsProcess = env.getOptions().get(OpenAccOptions.OwnsProcess);
    }

    /** Gives the program, which only the first evaluation of its source loads. */
    LoadedProgram evaluate(Source wanted) {
        // Starting Sulong needs an answer from every thread in the context, which one blocked on a monitor cannot give.
        TruffleSafepoint.setBlockedThreadInterruptible(null, Lock::lockInterruptibly, loading);
        try {
            if (program != null && wanted.equals(source)) {
                return program;
            }
            if (file != null) {
                throw refusal("a context holds one program; make another for " + wanted.getName());
            }
            if (!env.isNativeAccessAllowed()) {
                throw refusal("C needs native access; build the context with allowNativeAccess(true)");
            }
            load(wanted);
            source = wanted;
            program = new LoadedProgram(env, this, wanted.getName());
            return program;
        } finally {
            loading.unlock();
        }
    }

    /** Compiles and loads the program, which runs its constructors. */
    private void load(Source source) {
        try {
            supervisor.reserveFiles();
            if (ownsProcess) {
                Runtime.getRuntime().addShutdownHook(onShutdown);
                faults = FaultHandler.install(this::signalled);
            }
            ProgramInputs inputs = ProgramInputs.of(source);
            Frontend frontend = new Frontend(inputs.options(), supervisor::tell);
            Attachment session = env.getOptions().get(OpenAccOptions.Attached)
                    ? (Attachment) env.asHostObject(env.importSymbol(Attachment.BINDING))
                    : null;
            frontend.insert(
                    settings.checks()
                            ? Probes.ACCESSES
                            : settings.profiles() || session != null ? Probes.LOOPS : Probes.NONE);
            Path path = frontend.compileCached(inputs.files());
            file = ProgramFile.read(path);
            if (inputs.files().size() == 1
                    && Frontend.isPlainBitcode(inputs.files().getFirst())) {
                supervisor.tell(Diagnostic.note(
                        new Position(inputs.files().getFirst().toString(), 0, 0),
                        "clang discarded any OpenACC directives of this bitcode, so it runs on the host; "
                                + "`accrun compile -o prog.bc FILE...` keeps them"));
            }
            if (inputs.options().managed() && !file.isManaged()) {
                Libraries.warnOfManagedMemory(file.libraries(), supervisor::tell);
            }
            if (session != null) {
                HostProgram.resetLibrary();
            }
            supervisor.prepare(
                    new Subject(
                            file,
                            inputs.files(),
                            file.libraries(),
                            file.isManaged() || inputs.options().managed(),
                            file.mentions("acc_prof_register"),
                            false,
                            file.path().equals(inputs.files().getFirst()) && !file.isPlain()
                                    ? "when it is given the sources"
                                    : ""),
                    session);
            runtime.watch().resume();
            host.load(inputs.files().getFirst(), file, runtime.entryPoints(), runtime::catchUp);
            runtime.watch().callEnds(!ownsProcess);
        } catch (RuntimeException | VirtualMachineError | LinkageError | AssertionError thrown) {
            Stop stop = explain(thrown);
            if (ownsProcess) {
                throw new ProgramException(ExceptionType.EXIT, end(stop));
            }
            if (file == null) {
                boolean rejected = thrown instanceof Failure failure && failure.kind() == Failure.Kind.PROGRAM;
                throw new ProgramException(rejected ? ExceptionType.PARSE_ERROR : ExceptionType.RUNTIME_ERROR, stop);
            }
            RuntimeException told = failures.failed(thrown, Position.UNKNOWN);
            end(Stop.exit(stop.status()));
            throw told;
        }
    }

    /** A run of {@code main} never needs them. */
    Members members() {
        if (members == null) {
            if (host.hasMain()) {
                // Such a program takes every function pointer for one of its own, and Java may pass it others.
                runtime.watch().uncheckedBegins(true);
            }
            members = new Members(calls, Objects.requireNonNull(file));
        }
        return members;
    }

    /** The command line always asks for {@code main}, and is told if there is none. */
    boolean offersMain() {
        return ownsProcess || host.hasMain();
    }

    /** How the program has ended, if it has. */
    @Nullable
    Stop ending() {
        return supervisor.ending();
    }

    private static ProgramException refusal(String message) {
        return new ProgramException(
                ExceptionType.RUNTIME_ERROR, HostStops.of(Failure.program(Position.UNKNOWN, message)));
    }

    /** Runs {@code main} and gives the exit status. */
    int main() {
        failures.requireRunning();

        Stop stop;
        try {
            runtime.watch().resume();
            stop = Stop.exit(host.main());
            runtime.watch().processEnds();
            runtime.finish();
        } catch (RuntimeException | VirtualMachineError | LinkageError | AssertionError thrown) {
            stop = explain(thrown);
        }
        stop = end(stop);
        closeDevices();
        if (!stop.diagnostics().isEmpty()) {
            throw new ProgramException(ExceptionType.EXIT, stop);
        }
        return stop.status();
    }

    /** Makes what stops a thread of the program stop the whole run, as it would in C. */
    void watch(Thread thread) {
        if (host.hasStarted()) {
            if (host.owns(thread)) {
                thread.setUncaughtExceptionHandler((_, thrown) -> {
                    // Whoever cancels the context, as explore does after a run, stops the threads and means to go on.
                    if (!env.getContext().isCancelling() && !env.getContext().isClosed()) {
                        endFromElsewhere(explain(thrown));
                    }
                });
            }
            if (thread.equals(Thread.currentThread())) {
                host.guardStack();
            }
        }
    }

    Bindings bindings() {
        return new Bindings(env, runtime);
    }

    /** Waits for what calls have left queued, before Sulong frees the globals that it may copy. */
    void finishCalls() {
        host.dismissTeams();
        try {
            if (members != null && ending() == null) {
                runtime.finish();
            }
        } catch (Failure failure) {
            end(HostStops.of(failure));
        }
    }

    void dispose() {
        if (host.hasStarted()) {
            // Closing its context is the orderly end of a program whose functions were called.
            cutShort = members == null;
            end(Stop.exit(0));
        }
        if (ownsProcess) {
            Runtime.getRuntime().removeShutdownHook(onShutdown);
        }
        closeDevices();
        calls.close();
        host.dispose();
    }

    private void closeDevices() {
        if (!devicesClosed) {
            devicesClosed = true;
            runtime.close();
        }
    }

    Stop explain(Throwable thrown) {
        if (env.getEnvironment().containsKey("ACCRUN_DEBUG")) {
            thrown.printStackTrace(errors);
        }
        // Java learns of a bad access a little late, so the program may have tripped over what it read meanwhile.
        OptionalLong address = faults == null ? OptionalLong.empty() : faults.address();
        if (address.isEmpty()) {
            return HostStops.of(thrown);
        }
        return badAccess(address.getAsLong(), CallSites.of(thrown));
    }

    private Stop badAccess(long address, Position position) {
        return host.isBelowStack(address) ? Stop.stackOverflow(position) : Stop.badPointer(position, address);
    }

    private void signalled(int signal) {
        if (Objects.requireNonNull(faults).isOfUnknownCaller()) {
            String message =
                    "a thread that a library has started calls a function of the program, which works only in a native"
                            + " program; build it with `accrun cc`";
            end(Stop.of(Failure.program(Position.UNKNOWN, message), Position.UNKNOWN));
            return;
        }
        Position position = CallSites.current();
        OptionalLong address = faults.address();
        end(address.isPresent() ? badAccess(address.getAsLong(), position) : Stop.signal(signal, position));
    }

    /** The JVM is going down, as after Ctrl-C, and sets the status itself. */
    private void interrupted() {
        cutShort = true;
        end(Stop.exit(0));
    }

    /** An embedder hears of it when its call returns. */
    private void endFromElsewhere(Stop stop) {
        int status = end(stop).status();
        if (ownsProcess) {
            Runtime.getRuntime().halt(status);
        }
    }

    Stop end(Stop stop) {
        return supervisor.end(stop, cutShort, host::abandon);
    }
}
