package org.accrun.language.sulong;

import com.oracle.truffle.api.TruffleLanguage.Env;
import com.oracle.truffle.api.interop.InteropException;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.source.Source;
import com.oracle.truffle.llvm.runtime.LLVMContext;
import com.oracle.truffle.llvm.runtime.LLVMFunctionDescriptor;
import com.oracle.truffle.llvm.runtime.except.LLVMUserException;
import com.oracle.truffle.llvm.runtime.memory.LLVMStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.ProgramFile;
import org.accrun.frontend.host.AsciiSymbols;
import org.accrun.language.sulong.access.Errno;
import org.accrun.language.sulong.access.PrivateField;
import org.accrun.language.sulong.hot.HotCode;
import org.accrun.runtime.execution.EntryPoint;
import org.accrun.runtime.memory.Libc;
import org.graalvm.collections.EconomicMap;
import org.graalvm.polyglot.io.ByteSequence;
import org.jspecify.annotations.Nullable;

/** A program's host code on Sulong. */
public final class HostProgram {
    private final Env env;
    private final boolean ownsProcess;
    private @Nullable Signals signals;
    private @Nullable LLVMContext context;
    private @Nullable Object module;

    private volatile boolean closing;
    private volatile Runnable detachFortran = () -> {};
    private final ThreadStacks stacks = new ThreadStacks();
    private final Queue<Long> largeGlobals = new ConcurrentLinkedQueue<>();

    public HostProgram(Env env, boolean ownsProcess) {
        this.ownsProcess = ownsProcess;
        this.env = env;
    }

    /** Links the program, which knows itself as {@code name}, to its libraries and to {@code entryPoints}, and runs its constructors. */
    public void load(Path name, ProgramFile file, List<EntryPoint> entryPoints, Runnable beforeClocks) {

        env.initializeLanguage(env.getInternalLanguages().get("llvm"));
        context = LLVMContext.get(null);
        Libc.standIn().ifPresent(library -> LinuxOnWindows.adapt(context(), library));
        guardStack();
        JavaFunctions functions = new JavaFunctions(context);
        functions.replace(Aborts.ENTRY_POINTS);
        functions.replace(CLibrary.stringFunctions());
        Errno errno = new Errno(context);
        HotCode hot = new HotCode(context, errno);
        functions.define(entryPoints.stream().map(hot::counting).toList());
        functions.define(CLibrary.frequentFunctions());
        functions.define(CLibrary.clocks(beforeClocks));
        functions.define(PosixThreads.ENTRY_POINTS);
        functions.define(List.of(new EntryPoint("__accrun_is_closing", "i", (_, _, _, _, _, _) -> closing ? 1 : 0)));
        functions.define(List.of(new EntryPoint("__accrun_free_at_end", "vp", (block, _, _, _, _, _) -> {
            largeGlobals.add(block);
            return 0;
        })));
        if (Libc.standIn().isEmpty()) {
            signals = new Signals(context, errno, ownsProcess);
            signals.install(functions);
            StartArguments.restore(context);
        }
        NativeLibraries.load(context, file.libraries());
        detachFortran = NativeLibraries.loadFortran(context, file.fortranLibrary());
        try {
            Modules modules = new Modules(context, hot);
            if (file.needsCxxLibrary()) {
                modules.loadCxxLibrary(ownsProcess && file.libraries().isEmpty() && !file.mentions("dlopen"));
                CxxLibrary.catchRethrownExceptions(functions, context.getLanguage());
                if (file.hasRegions()) {
                    CxxLibrary.trackAllocations(functions, context.getLanguage());
                }
            }
            // Sulong takes argv[0] from the path of the source.
            Source source = Source.newBuilder("llvm", env.getInternalTruffleFile(name.toString()))
                    .canonicalizePath(false)
                    .content(ByteSequence.create(Files.readAllBytes(file.path())))
                    .cached(false)
                    .mimeType("application/x-llvm-ir-bitcode")
                    .build();
            module = modules.loadProgram(source);
            listAllGlobals();
        } catch (IOException e) {
            throw Failure.machine("cannot read " + e.getMessage());
        } catch (LLVMUserException uncaught) {
            throw described(uncaught);
        }
    }

    /** Runs {@code main} and then the exit handlers, and gives the exit status. */
    public int main() {
        InteropLibrary interop = InteropLibrary.getUncached();
        if (!interop.isExecutable(module)) {
            throw Failure.program(Position.UNKNOWN, "the program has no function 'main'; add the file that defines it");
        }
        try {
            return interop.asInt(interop.execute(module));
        } catch (LLVMUserException uncaught) {
            throw described(uncaught);
        } catch (InteropException e) {
            throw new IllegalStateException(e);
        }
    }

    /** One of the program's own functions. */
    public HostFunction function(String symbol) {
        try {
            LLVMFunctionDescriptor function =
                    (LLVMFunctionDescriptor) InteropLibrary.getUncached().readMember(module, AsciiSymbols.of(symbol));
            return new HostFunction(context(), function.getFunctionCode().getLLVMIRFunctionSlowPath());
        } catch (InteropException e) {
            throw new IllegalStateException(e);
        }
    }

    public boolean hasMain() {
        return InteropLibrary.getUncached().isExecutable(module);
    }

    /** Whether the program started the thread, and not whoever calls the program. */
    public boolean owns(Thread thread) {
        return context().getpThreadContext().getThread(thread.threadId()) != null;
    }

    /** Lets a program that is run again in one process draw the same random numbers. */
    public static void resetLibrary() {
        CLibrary.call("srand", 1);
    }

    /** Whether host code has begun to run. */
    public boolean hasStarted() {
        return context != null;
    }

    /** Makes an overflow of the calling thread's stack a fault. The thread has run no host code yet. */
    public void guardStack() {
        stacks.guard(currentStack());
    }

    /** Whether an access to {@code address} means that the stack has overflowed. */
    public boolean isBelowStack(long address) {
        return stacks.isInGuard(address);
    }

    /** Flushes the program's streams, and keeps exit handlers that have not run from running. Any thread may call it. */
    public void abandon() {
        if (context != null) {
            context.setCleanupNecessary(false);
            detachFortran.run();
            CLibrary.call("fflush", 0);
        }
    }

    /** Has OpenMP's idle threads end, for which Sulong is about to wait. */
    public void dismissTeams() {
        closing = true;
    }

    public void dispose() {
        if (signals != null) {
            signals.dispose();
        }
        detachFortran.run();
        stacks.release();
        largeGlobals.forEach(block -> CLibrary.call("free", block));
    }

    /** Sulong frees only the globals of libraries numbered below its table's size, so the table's gaps are filled. */
    private void listAllGlobals() {
        @SuppressWarnings("unchecked")
        EconomicMap<Integer, @Nullable Object> blocks =
                (EconomicMap<Integer, @Nullable Object>) PrivateField.GLOBALS.read(context());
        int last = 0;
        for (int library : blocks.getKeys()) {
            last = Math.max(last, library);
        }
        for (int library = 0; library < last; library++) {
            blocks.put(library, blocks.get(library));
        }
    }

    /** Has {@code std::terminate} print the exception's type and text, as it does in a native program. */
    private LLVMUserException described(LLVMUserException uncaught) {
        JavaFunctions functions = new JavaFunctions(context());
        CLibrary.call("fflush", 0);
        try {
            functions
                    .find("__cxa_begin_catch")
                    .getLLVMIRFunctionSlowPath()
                    .call(currentStack(), uncaught.getUnwindHeader());
            functions.find("_ZSt9terminatev").getLLVMIRFunctionSlowPath().call(currentStack());
        } catch (Aborts.Aborted _) {
            return uncaught;
        }
        throw new IllegalStateException("std::terminate returned");
    }

    private LLVMStack currentStack() {
        return context().getThreadingStack().getStack(context().getLanguage());
    }

    private LLVMContext context() {
        return Objects.requireNonNull(context);
    }
}
