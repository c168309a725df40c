package org.accrun.language.sulong;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.llvm.runtime.LLVMContext;
import com.oracle.truffle.llvm.runtime.except.LLVMUserException;
import com.oracle.truffle.llvm.runtime.memory.LLVMStack;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMToNativeNodeGen;
import com.oracle.truffle.llvm.runtime.pointer.LLVMNativePointer;
import com.oracle.truffle.llvm.runtime.pointer.LLVMPointer;

/** A function of host code, called in Sulong's own convention, since its interoperation would guess at types. */
public final class HostFunction {
    private final LLVMContext context;
    private final CallTarget target;

    HostFunction(LLVMContext context, CallTarget target) {
        this.context = context;
        this.target = target;
    }

    /** The argument for a pointer. */
    public static Object pointer(long address) {
        return LLVMNativePointer.create(address);
    }

    /** A scalar comes and goes in the box of its width, and a pointer comes back as a {@code Long}. */
    public Object call(Object... arguments) {
        LLVMStack stack = context.getThreadingStack().getStack(context.getLanguage());
        Object[] withStack = new Object[1 + arguments.length];
        withStack[0] = stack;
        System.arraycopy(arguments, 0, withStack, 1, arguments.length);
        try {
            Object result = target.call(withStack);
            return LLVMPointer.isInstance(result)
                    ? LLVMToNativeNodeGen.getUncached()
                            .executeWithTarget(result)
                            .asNative()
                    : result;
        } catch (LLVMUserException escaped) {
            throw EscapedException.of(escaped, context, stack);
        } finally {
            StandardOutput.flush();
        }
    }
}
