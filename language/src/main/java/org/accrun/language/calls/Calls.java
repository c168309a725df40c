package org.accrun.language.calls;

import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.TruffleLanguage.Env;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.exports.CType;
import org.accrun.language.sulong.HostFunction;
import org.accrun.language.sulong.HostProgram;
import org.accrun.runtime.execution.OutsideCalls;
import org.accrun.runtime.memory.Extent;

/** Makes the calls into one program, from any thread. */
public final class Calls {
    /** The run's say in a call. */
    public interface Outcomes {
        /** Throws if the program has ended. */
        void requireRunning();

        /** What the caller gets for what was thrown in the function at this position. */
        RuntimeException failed(Throwable thrown, Position function);
    }

    private final Class<? extends TruffleLanguage<?>> language;
    private final Env env;
    private final HostProgram host;
    private final OutsideCalls runtime;
    private final Outcomes outcomes;
    private final ArrayCopies copies;
    private final HeldSegments held;

    public Calls(
            Class<? extends TruffleLanguage<?>> language,
            Env env,
            HostProgram host,
            OutsideCalls runtime,
            Outcomes outcomes) {
        this.language = language;
        this.env = env;
        this.host = host;
        this.runtime = runtime;
        this.outcomes = outcomes;
        this.copies = new ArrayCopies(runtime);
        this.held = new HeldSegments(runtime);
    }

    Class<? extends TruffleLanguage<?>> language() {
        return language;
    }

    Env env() {
        return env;
    }

    /** Each argument is a {@link Pointee}, or a scalar as host code holds it. */
    Object call(Callee callee, Object[] arguments) {
        outcomes.requireRunning();
        Object result = callOnCopies(callee, arguments);
        outcomes.requireRunning(); // a thread of the program's may have stopped it meanwhile
        return result;
    }

    private Object callOnCopies(Callee callee, Object[] arguments) {
        List<Pointee.Heap> arrays = new ArrayList<>();
        for (Object argument : arguments) {
            if (argument instanceof Pointee.Heap array) {
                arrays.add(array);
            }
        }
        try {
            if (!arrays.isEmpty()) {
                ArrayTurns.take(arrays);
            }
            copies.sweep();
            held.sweep();
            Object result = run(callee.code(host), arguments);
            for (Pointee.Heap array : arrays) {
                if (array.written()) {
                    array.copyFrom(copies.addressOf(array.array()));
                }
            }
            return result(callee.declaration().result(), result, arguments);
        } catch (RuntimeException | VirtualMachineError | LinkageError | AssertionError thrown) {
            throw outcomes.failed(thrown, callee.position());
        } finally {
            if (!arrays.isEmpty()) {
                ArrayTurns.release(arrays);
            }
            Reference.reachabilityFence(arguments);
        }
    }

    private Object run(HostFunction function, Object[] arguments) {
        Object[] passed = new Object[arguments.length];
        List<Extent> lent = new ArrayList<>(arguments.length);
        List<Extent> copiedBack = new ArrayList<>();
        for (int i = 0; i < arguments.length; i++) {
            passed[i] = arguments[i] instanceof Pointee pointee
                    ? HostFunction.pointer(lend(pointee, lent, copiedBack))
                    : arguments[i];
        }
        int depth = runtime.begin(lent, unwritable(arguments));
        boolean returned = false;
        try {
            Object result = function.call(passed);
            runtime.end(copiedBack);
            returned = true;
            return result;
        } finally {
            if (!returned) {
                runtime.abandon(depth);
            }
            for (Object argument : arguments) {
                if (argument instanceof Pointee.Native segment) {
                    held.review(segment);
                }
            }
        }
    }

    /** Read-only mappings of files, where even a data clause's copy of unchanged bytes would crash the JVM. */
    private static List<Extent> unwritable(Object[] arguments) {
        List<Extent> extents = new ArrayList<>();
        for (Object argument : arguments) {
            if (argument instanceof Pointee.Native lent
                    && lent.segment().isMapped()
                    && lent.segment().isReadOnly()) {
                extents.add(lent.extent());
            }
        }
        for (Object argument : arguments) {
            if (!extents.isEmpty()
                    && argument instanceof Pointee.Native lent
                    && !lent.segment().isReadOnly()) {
                extents.removeIf(view -> !view.within(lent.extent()).isEmpty());
            }
        }
        return extents;
    }

    private long lend(Pointee pointee, List<Extent> lent, List<Extent> copiedBack) {
        switch (pointee) {
            case Pointee.Bare(long address) -> {
                return address;
            }
            case Pointee.Native segment -> lent.add(segment.extent());
            case Pointee.Heap array -> {
                long copy = copies.addressOf(array.array());
                array.copyTo(copy);
                lent.add(new Extent(copy + array.offset(), copy + array.offset() + array.bytes()));
                if (array.written()) {
                    copiedBack.add(lent.getLast());
                }
            }
        }
        return lent.getLast().start();
    }

    private Object result(CType type, Object value, Object[] arguments) {
        if (type.pointer()) {
            return env.asGuestValue(segmentAt((Long) value, arguments));
        }
        return type.kind() == CType.Kind.VOID ? env.asGuestValue(null) : Scalars.fromHost(type.kind(), value);
    }

    /** The rest of the argument that the address lies in, or else a segment of length 0. */
    private MemorySegment segmentAt(long address, Object[] arguments) {
        for (Object argument : arguments) {
            if (argument instanceof Pointee.Native lent && lent.extent().contains(address, address + 1)) {
                return lent.segment().asSlice(address - lent.segment().address());
            }
            if (argument instanceof Pointee.Heap array) {
                long offset = address - copies.addressOf(array.array());
                if (offset >= 0
                        && offset <= Pointee.bytesOf(array.array())
                        && Pointee.view(array.array(), offset) instanceof MemorySegment view) {
                    return view;
                }
            }
        }
        if (runtime.isInStandIn(address)) {
            throw Failure.program(
                    Position.UNKNOWN,
                    "the result points into C's copy of a Java array; pass that memory as a MemorySegment");
        }
        return MemorySegment.ofAddress(address);
    }

    /** The devices are closed already. */
    public void close() {
        copies.close();
        held.close();
    }
}
