package org.accrun.language.sulong;

import com.oracle.truffle.api.TruffleStackTrace;
import com.oracle.truffle.api.TruffleStackTraceElement;
import com.oracle.truffle.api.nodes.Node;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.llvm.runtime.debug.scope.LLVMSourceLocation;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMInstrumentableNode;
import com.oracle.truffle.llvm.runtime.nodes.func.LLVMFunctionStartNode;
import java.util.List;
import org.accrun.compiler.diagnostic.Position;
import org.jspecify.annotations.Nullable;

/** Finds the innermost line of the user's own code on Sulong's stack. */
public final class CallSites {
    private CallSites() {}

    /** Where an exception left the user's code, or {@link Position#UNKNOWN}. */
    public static Position of(Throwable thrown) {
        List<TruffleStackTraceElement> frames = TruffleStackTrace.getStackTrace(thrown);
        for (TruffleStackTraceElement frame : frames == null ? List.<TruffleStackTraceElement>of() : frames) {
            Position position = inFrame(frame.getTarget().getRootNode(), frame.getLocation());
            if (position != null) {
                return position;
            }
        }
        return Position.UNKNOWN;
    }

    /** Where this thread is, or {@link Position#UNKNOWN}. */
    public static Position current() {
        return of(new Aborts.Aborted(""));
    }

    /** The line of {@code node}, or of its function when Sulong does not know the node. */
    static @Nullable Position inFrame(RootNode root, @Nullable Node node) {
        if (!(root instanceof LLVMFunctionStartNode function) || function.isInternal()) {
            return null;
        }
        for (Node inner = node; inner != null; inner = inner.getParent()) {
            if (inner instanceof LLVMInstrumentableNode located) {
                Position position = usersOwn(located.getSourceLocation());
                if (position != null) {
                    return position;
                }
            }
        }
        return usersOwn(function.getRootFunction().getSourceLocation());
    }

    private static @Nullable Position usersOwn(@Nullable LLVMSourceLocation location) {
        if (location == null
                || !(PrivateField.read(LLVMSourceLocation.class, "lazySourceSection", location)
                        instanceof LLVMSourceLocation.LazySourceSection place)
                || place.getPath() == null) {
            return null;
        }
        Position position = new Position(place.getPath(), Math.max(place.getLine(), 0), Math.max(place.getColumn(), 0));
        // What is not the user's own gives way to its caller.
        return position.calledFrom(Position.UNKNOWN).inUserCode().line() == 0 ? null : position;
    }
}
