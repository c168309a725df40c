package org.accrun.language.sulong.access;

import com.oracle.truffle.api.TruffleStackTrace;
import com.oracle.truffle.api.TruffleStackTraceElement;
import com.oracle.truffle.api.exception.AbstractTruffleException;
import com.oracle.truffle.api.nodes.Node;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.llvm.runtime.debug.scope.LLVMSourceLocation;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMInstrumentableNode;
import com.oracle.truffle.llvm.runtime.nodes.func.LLVMFunctionStartNode;
import java.util.Iterator;
import java.util.List;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.language.bytecode.HotMethods;
import org.jspecify.annotations.Nullable;

/** Finds the innermost line of the user's own code on Sulong's stack. */
public final class CallSites {
    /** Truffle gives its stack only to an exception. */
    private static final class Here extends AbstractTruffleException {
        private static final long serialVersionUID = 1;
    }

    private CallSites() {}

    /** Where an exception left the user's code, or {@link Position#UNKNOWN}. */
    public static Position of(Throwable thrown) {
        return of(thrown, thrown.getStackTrace());
    }

    /** Where this thread is, or {@link Position#UNKNOWN}. */
    public static Position current() {
        return of(new Here(), Thread.currentThread().getStackTrace());
    }

    /** Bytecode shows only in Java's stack trace, and Sulong's lines only in Truffle's. Sulong's functions are in both. */
    private static Position of(Throwable thrown, StackTraceElement[] javaFrames) {
        List<TruffleStackTraceElement> frames = TruffleStackTrace.getStackTrace(thrown);
        Iterator<StackTraceElement> between = List.of(javaFrames).iterator();
        for (TruffleStackTraceElement frame : frames == null ? List.<TruffleStackTraceElement>of() : frames) {
            if (frame.getTarget().getRootNode() instanceof LLVMFunctionStartNode function) {
                Position position = inBytecode(between);
                position = position == null ? inFrame(function, frame.getLocation()) : position;
                if (position != null) {
                    return position;
                }
            }
        }
        return Position.UNKNOWN;
    }

    /** Looks as far as the next of Sulong's functions. */
    private static @Nullable Position inBytecode(Iterator<StackTraceElement> frames) {
        while (frames.hasNext()) {
            StackTraceElement frame = frames.next();
            Position position = HotMethods.position(frame);
            if (position != null || frame.getClassName().equals(LLVMFunctionStartNode.class.getName())) {
                return position;
            }
        }
        return null;
    }

    /** The line of {@code node}, or of its function when Sulong does not know the node. */
    public static @Nullable Position inFrame(RootNode root, @Nullable Node node) {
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

    /** Gives null for a place in a header of the system's. */
    public static @Nullable Position usersOwn(@Nullable LLVMSourceLocation location) {
        if (location == null
                || !(PrivateField.LOCATION_SECTION.read(location) instanceof LLVMSourceLocation.LazySourceSection place)
                || place.getPath() == null) {
            return null;
        }
        Position position = new Position(place.getPath(), Math.max(place.getLine(), 0), Math.max(place.getColumn(), 0));
        // What is not the user's own gives way to its caller.
        return position.calledFrom(Position.UNKNOWN).inUserCode().line() == 0 ? null : position;
    }
}
