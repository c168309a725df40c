package org.accrun.language.sulong;

import com.oracle.truffle.api.TruffleContext;
import com.oracle.truffle.api.TruffleSafepoint;
import com.oracle.truffle.api.interop.InteropException;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.llvm.runtime.LLVMContext;
import com.oracle.truffle.llvm.runtime.LLVMFunctionDescriptor;
import com.oracle.truffle.llvm.runtime.NativeContextExtension;
import com.oracle.truffle.llvm.runtime.pointer.LLVMNativePointer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.language.sulong.access.Errno;
import org.accrun.runtime.execution.EntryPoint;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/**
 * The program's signal handlers, which Sulong's own library never manages to call. A signal that the program sends itself
 * is handled at once, on the same thread. Layouts and numbers are those of Linux on x86-64.
 */
final class Signals {
    private static final long DEFAULT = 0;
    private static final long IGNORE = 1;
    private static final int EINTR = 4;
    private static final int EINVAL = 22;
    private static final int SIGKILL = 9;
    private static final int SIGPIPE = 13;
    private static final int SIGSTOP = 19;
    private static final int LAST = 64;
    private static final int FLAGS_IN_ACTION = 136;
    private static final int ACTION_BYTES = 152;
    private static final int SET_BYTES = 128;
    private static final int INFO_BYTES = 128;
    private static final long SA_RESETHAND = 0x80000000L;

    private record Action(long handler, long flags) {
        static final Action NONE = new Action(DEFAULT, 0);
    }

    private final LLVMContext context;
    private final Errno errno;
    private final @Nullable ProcessSignals process;
    private final Map<Integer, Action> actions = new ConcurrentHashMap<>();
    private final Semaphore handled = new Semaphore(0);

    /** A program that does not own the process hears only the signals that it sends itself. */
    Signals(LLVMContext context, Errno errno, boolean ownsProcess) {
        this.context = context;
        this.errno = errno;
        this.process = ownsProcess ? new ProcessSignals(this::arrived) : null;
        if (ownsProcess) {
            CLibrary.call("signal", SIGPIPE, DEFAULT); // the JVM ignores it
        }
    }

    void install(JavaFunctions functions) {
        functions.replace(List.of(
                new EntryPoint("signal", "pip", (number, handler, _, _, _, _) -> signal(number, handler, 0)),
                new EntryPoint("sigaction", "iipp", (number, fresh, old, _, _, _) -> sigaction(number, fresh, old))));
        functions.define(List.of(
                // This is the name of `signal` under -std=c11 and its like.
                new EntryPoint(
                        "__sysv_signal", "pip", (number, handler, _, _, _, _) -> signal(number, handler, SA_RESETHAND)),
                new EntryPoint(
                        "raise", "ii", (number, _, _, _, _, _) -> handlesNow(number) ? 0 : send("raise", number, 0)),
                new EntryPoint("kill", "iii", (target, number, _, _, _, _) -> {
                    boolean own = target == ProcessHandle.current().pid();
                    return own && handlesNow(number) ? 0 : send("kill", target, number);
                }),
                new EntryPoint("pause", "i", (_, _, _, _, _, _) -> pause())));
    }

    void dispose() {
        if (process != null) {
            actions.keySet().forEach(process::restore);
        }
    }

    private long signal(long number, long handler, long flags) {
        if (number < 1 || number > LAST || number == SIGKILL || number == SIGSTOP) {
            return errno.fail(EINVAL);
        }
        Action old = Objects.requireNonNullElse(actions.put((int) number, new Action(handler, flags)), Action.NONE);
        if (process != null && handler == DEFAULT) {
            process.restore((int) number);
        } else if (process != null) {
            process.take((int) number, handler == IGNORE);
        }
        return old.handler();
    }

    private long sigaction(long number, long fresh, long old) {
        Action before = actions.getOrDefault((int) number, Action.NONE);
        if (fresh != 0 && signal(number, HostMemory.word(fresh), HostMemory.word(fresh + FLAGS_IN_ACTION)) == -1) {
            return -1;
        }
        if (old != 0) {
            HostMemory.at(old, ACTION_BYTES).fill((byte) 0);
            HostMemory.setWord(old, before.handler());
            HostMemory.setWord(old + FLAGS_IN_ACTION, before.flags());
        }
        return 0;
    }

    /** Goes through libffi, which sets {@code errno}. */
    private long send(String function, long first, long second) {
        Object sender = context.getContextExtension(NativeContextExtension.class)
                .getNativeFunction(function, "(SINT64,SINT64):SINT32");
        try {
            return (Integer) InteropLibrary.getUncached().execute(sender, first, second);
        } catch (InteropException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A signal that the thread has blocked is left to the system, which keeps it pending. */
    private boolean handlesNow(long number) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment blocked = arena.allocate(SET_BYTES);
            CLibrary.call("pthread_sigmask", 0, 0, blocked.address());
            return (int) CLibrary.call("sigismember", blocked.address(), number) == 0 && handle((int) number);
        }
    }

    /** Runs on a thread of the JVM's. */
    private void arrived(int number) {
        TruffleContext truffle = context.getEnv().getContext();
        Object outer = truffle.enter(null);
        try {
            handle(number);
        } finally {
            truffle.leave(null, outer);
        }
        handled.release();
    }

    private long pause() {
        handled.drainPermits();
        TruffleSafepoint.setBlockedThreadInterruptible(null, Semaphore::acquire, handled);
        return errno.fail(EINTR);
    }

    private boolean handle(int number) {
        Action action = actions.getOrDefault(number, Action.NONE);
        if (action.handler() == DEFAULT || action.handler() == IGNORE) {
            return action.handler() == IGNORE;
        }
        if ((action.flags() & SA_RESETHAND) != 0) {
            signal(number, DEFAULT, 0);
        }
        LLVMFunctionDescriptor handler = context.getFunctionDescriptor(LLVMNativePointer.create(action.handler()));
        if (handler == null || !handler.getFunctionCode().isLLVMIRFunction()) {
            throw Failure.program(
                    Position.UNKNOWN, "the handler of signal " + number + " is no function of the program");
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment info = arena.allocate(INFO_BYTES, Long.BYTES);
            info.set(ValueLayout.JAVA_INT, 0, number);
            handler.getFunctionCode()
                    .getLLVMIRFunctionSlowPath()
                    .call(
                            context.getThreadingStack().getStack(context.getLanguage()),
                            number,
                            LLVMNativePointer.create(info.address()),
                            LLVMNativePointer.createNull());
        }
        return true;
    }
}
