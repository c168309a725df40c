package org.accrun.language.sulong;

import com.oracle.truffle.api.RootCallTarget;
import com.oracle.truffle.llvm.runtime.LLVMContext;
import com.oracle.truffle.llvm.runtime.except.LLVMUserException;
import com.oracle.truffle.llvm.runtime.memory.LLVMStack;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMToNativeNodeGen;
import com.oracle.truffle.llvm.runtime.pointer.LLVMNativePointer;
import com.oracle.truffle.llvm.runtime.pointer.LLVMPointer;
import com.oracle.truffle.llvm.runtime.pthread.PThreadExitException;
import java.util.Objects;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.language.sulong.access.CallSites;

/** A function of host code, called in Sulong's own convention, since its interoperation would guess at types. */
public final class HostFunction {
    private final LLVMContext context;
    private final RootCallTarget target;

    HostFunction(LLVMContext context, RootCallTarget target) {
        this.context = context;
        this.target = target;
    }

    /** Where it is defined. */
    public Position position() {
        return Objects.requireNonNullElse(CallSites.inFrame(target.getRootNode(), null), Position.UNKNOWN);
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
        } catch (PThreadExitException _) {
            throw Failure.program(Position.UNKNOWN, "pthread_exit cannot end a thread of the caller's; return instead");
        } finally {
            StandardOutput.flush();
        }
    }
}
