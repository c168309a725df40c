package org.accrun.language.sulong.hot;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.llvm.runtime.memory.LLVMStack;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMExpressionNode;
import com.oracle.truffle.llvm.runtime.nodes.func.LLVMCallNode;
import com.oracle.truffle.llvm.runtime.types.StructureType;
import com.oracle.truffle.llvm.runtime.types.Type;
import java.lang.invoke.MethodHandle;
import org.accrun.language.bytecode.HotMethods;
import org.accrun.language.bytecode.Values;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/** A function's body, which gives way to bytecode once it has been called often. */
final class CountedFunction extends LLVMExpressionNode {
    private final SulongFunction function;
    private final HotCode hot;
    private int calls;

    @Child
    private LLVMExpressionNode interpreted;

    @CompilationFinal
    private boolean counting = true;

    @CompilationFinal
    private @Nullable Compiled compiled;

    CountedFunction(LLVMExpressionNode interpreted, SulongFunction function, HotCode hot) {
        this.interpreted = interpreted;
        this.function = function;
        this.hot = hot;
    }

    @Override
    public Object executeGeneric(VirtualFrame frame) {
        if (counting && calls++ >= hot.threshold()) {
            CompilerDirectives.transferToInterpreterAndInvalidate();
            counting = false;
            compiled = hot.compileFunction(function) instanceof MethodHandle method
                    ? new Compiled(function, method)
                    : null;
        }
        Compiled bytecode = compiled;
        Object[] arguments = frame.getArguments();
        // The interpreter allocates a thread's stack where none could be reserved.
        if (bytecode != null
                && arguments.length >= bytecode.first + bytecode.parameters.length
                && arguments[0] instanceof LLVMStack stack
                && stack.getStackPointer() != 0) {
            return bytecode.call(stack, arguments);
        }
        return interpreted.executeGeneric(frame);
    }

    private static final class Compiled {
        private final MethodHandle method;
        private final Crossing[] parameters;
        private final Crossing result;

        /** A struct is returned into the caller's memory, whose address comes before the arguments. Negative for any other result. */
        private final long structBytes;

        private final int first;

        Compiled(SulongFunction function, MethodHandle method) {
            this.method = method;
            parameters = new Crossing[function.parameters.size()];
            for (int i = 0; i < parameters.length; i++) {
                parameters[i] =
                        new Crossing(function, function.parameters.get(i).getType());
            }
            Type type = function.symbol.getType().getReturnType();
            result = new Crossing(function, type);
            structBytes = type instanceof StructureType ? function.size(type) : -1;
            first = LLVMCallNode.USER_ARGUMENT_OFFSET + (structBytes < 0 ? 0 : 1);
        }

        @TruffleBoundary(transferToInterpreterOnException = false)
        Object call(LLVMStack stack, Object[] arguments) {
            long stackPointer = stack.getStackPointer();
            try {
                Values values = new Values(parameters.length);
                for (int i = 0; i < parameters.length; i++) {
                    values.bits[i] = parameters[i].bits(arguments[first + i], stack);
                }
                long bits = HotMethods.run(method, stack, stack.getStackPointer(), values);
                if (structBytes < 0) {
                    return result.value(bits, stack);
                }
                HostMemory.copy(Crossing.bits(arguments[first - 1]), bits, structBytes);
                return arguments[first - 1];
            } finally {
                stack.setStackPointer(stackPointer);
            }
        }
    }
}
