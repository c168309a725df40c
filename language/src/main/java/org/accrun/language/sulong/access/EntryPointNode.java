package org.accrun.language.sulong.access;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.llvm.runtime.LLVMLanguage;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMToNativeNode;
import com.oracle.truffle.llvm.runtime.nodes.func.LLVMCallNode;
import com.oracle.truffle.llvm.runtime.pointer.LLVMNativePointer;
import java.util.Arrays;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.execution.EntryPoint;

/** An entry point in Sulong's own calling convention, so that compiled host code calls its body directly. */
public final class EntryPointNode extends RootNode {
    private final EntryPoint entry;
    private final String name;
    private final EntryPoint.Body body;
    private final char result;

    @Children
    private final LLVMToNativeNode[] toNative;

    public EntryPointNode(LLVMLanguage language, EntryPoint entry) {
        super(language);
        this.entry = entry;
        name = entry.name();
        body = entry.body();
        result = entry.signature().charAt(0);
        toNative = new LLVMToNativeNode[entry.signature().length() - 1];
        Arrays.setAll(toNative, _ -> LLVMToNativeNode.createToNativeWithTarget());
    }

    public EntryPoint entry() {
        return entry;
    }

    @Override
    public Object execute(VirtualFrame frame) {
        Object[] arguments = frame.getArguments();
        if (arguments.length - LLVMCallNode.USER_ARGUMENT_OFFSET < toNative.length) {
            CompilerDirectives.transferToInterpreter();
            throw Failure.program(
                    Position.UNKNOWN, name + " takes " + toNative.length + " arguments; include its header");
        }
        long value = call(
                argument(arguments, 0),
                argument(arguments, 1),
                argument(arguments, 2),
                argument(arguments, 3),
                argument(arguments, 4),
                argument(arguments, 5));
        if (result == 'p') {
            return LLVMNativePointer.create(value);
        } else if (result == 'd') {
            return Double.longBitsToDouble(value);
        } else if (result == 'l') {
            return value;
        }
        return (int) value;
    }

    /** A pointer may also come as an integer, and either may be one of Sulong's objects until it is made native. */
    private long argument(Object[] arguments, int index) {
        if (index >= toNative.length) {
            return 0;
        }
        Object argument = arguments[LLVMCallNode.USER_ARGUMENT_OFFSET + index];
        if (argument instanceof Integer number) {
            return number;
        } else if (argument instanceof Long number) {
            return number;
        }
        return toNative[index].executeWithTarget(argument).asNative();
    }

    @TruffleBoundary
    private long call(long a, long b, long c, long d, long e, long f) {
        return body.call(a, b, c, d, e, f);
    }

    @Override
    public String getName() {
        return name;
    }
}
