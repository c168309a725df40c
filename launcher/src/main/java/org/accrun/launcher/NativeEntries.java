package org.accrun.launcher;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntSupplier;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Value;

/**
 * What the distribution's {@code loader.c} calls, for the programs and libraries that {@code accrun cc} has linked. No
 * exception can pass through C, so each of these gives an exit status.
 */
@SuppressWarnings("restricted")
final class NativeEntries {
    private static final int GO_ON = -1;

    private record Module(String name, Context context, Value program) {}

    private record Function(String entry, Module owner) {}

    private static final Map<Long, Module> MODULES = new ConcurrentHashMap<>();

    /** By the address of the name that native code gives, which is its module's own. */
    private static final Map<Long, Function> FUNCTIONS = new ConcurrentHashMap<>();

    /** The programs that no {@code main} will end. */
    private static final List<Value> LIBRARIES = new CopyOnWriteArrayList<>();

    private static final ThreadLocal<Boolean> INSIDE = new ThreadLocal<>();

    private NativeEntries() {}

    /** Called through JNI. */
    static long[] addresses() throws ReflectiveOperationException {
        ValueLayout number = ValueLayout.JAVA_INT;
        ValueLayout address = ValueLayout.JAVA_LONG;
        return new long[] {
            stub("runMain", FunctionDescriptor.of(number, address, number, address)),
            stub("call", FunctionDescriptor.of(number, address, address, address)),
            stub("finish", FunctionDescriptor.of(number))
        };
    }

    private static long stub(String name, FunctionDescriptor type) throws ReflectiveOperationException {
        return Linker.nativeLinker()
                .upcallStub(
                        MethodHandles.lookup().findStatic(NativeEntries.class, name, type.toMethodType()),
                        type,
                        Arena.global())
                .address();
    }

    static int runMain(long module, int count, long vector) {
        List<String> arguments = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            arguments.add(LinkedRun.string(LinkedRun.word(vector + i * Long.BYTES)));
        }
        try {
            return Main.onLargeStack(() ->
                    statusOf(() -> start(module, arguments).program().execute().asInt()));
        } catch (InterruptedException e) {
            return Main.explain(e);
        }
    }

    static int call(long module, long name, long frame) {
        return statusOf(() -> {
            Function function = FUNCTIONS.get(name);
            if (function == null) {
                Module owner = MODULES.containsKey(module) ? MODULES.get(module) : start(module, List.of());
                function = new Function(owner.name() + "." + LinkedRun.string(name), owner);
                FUNCTIONS.put(name, function);
            }
            stayInside(function.owner().context());
            function.owner().program().invokeMember("<enter>", function.entry(), frame);
            return GO_ON;
        });
    }

    /**
     * Native code may call a function pointer that it has been given at any time, and Sulong then takes the thread to be in its
     * context. So a thread that is in none enters the first that it calls for good.
     */
    private static void stayInside(Context context) {
        if (INSIDE.get() == null) {
            INSIDE.set(true);
            try {
                Context.getCurrent();
            } catch (IllegalStateException outside) {
                context.enter();
            }
        }
    }

    /** Runs the libraries' destructors, and writes what the options ask for. */
    static int finish() {
        int worst = 0;
        for (Value program : LIBRARIES.reversed()) {
            worst = Math.max(
                    worst, statusOf(() -> program.invokeMember("<exit>").asInt()));
        }
        return worst;
    }

    private static synchronized Module start(long module, List<String> arguments) {
        if (!MODULES.containsKey(module)) {
            if (LinkedRun.isStarted(module)) {
                throw Failure.program(
                        Position.UNKNOWN,
                        "a constructor has called native code, which has called back before the program is loaded;"
                                + " do that work in a function that is called later");
            }
            LinkedRun run = new LinkedRun(module);
            Context context = run.newContext(arguments);
            Value program = run.load(context);
            run.modules().forEach((member, name) -> MODULES.put(member, new Module(name, context, program)));
            if (arguments.isEmpty()) {
                LIBRARIES.add(program);
            }
        }
        return Objects.requireNonNull(MODULES.get(module));
    }

    private static int statusOf(IntSupplier work) {
        try {
            return work.getAsInt();
        } catch (PolyglotException stop) {
            if (stop.isInternalError()) {
                return Main.explain(stop);
            }
            if (!stop.isExit() && !stop.isCancelled()) {
                System.err.println(stop.getMessage());
            }
            return stop.isExit() ? stop.getExitStatus() & 0xff : 1;
        } catch (RuntimeException | Error thrown) {
            return Main.explain(thrown);
        }
    }
}
