package org.accrun.language.sulong.hot;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.llvm.runtime.memory.LLVMStack;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMExpressionNode;
import com.oracle.truffle.llvm.runtime.nodes.func.LLVMCallNode;
import com.oracle.truffle.llvm.runtime.types.StructureType;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** A function's body, which gives way to bytecode once it has been called often. */
final class CountedFunction extends LLVMExpressionNode {
    private final SulongFunction function;
    private final HotCode hot;
    private final int argumentCount;
    private int calls;

    @Child
    private LLVMExpressionNode interpreted;

    @CompilationFinal
    private boolean counting = true;

    @CompilationFinal
    private @Nullable MethodHandle compiled;

    CountedFunction(LLVMExpressionNode interpreted, SulongFunction function, HotCode hot) {
        this.interpreted = interpreted;
        this.function = function;
        this.hot = hot;
        boolean returnsStruct = function.symbol().getType().getReturnType() instanceof StructureType;
        argumentCount = function.parameters().size() + LLVMCallNode.USER_ARGUMENT_OFFSET + (returnsStruct ? 1 : 0);
    }

    @Override
    public Object executeGeneric(VirtualFrame frame) {
        if (counting && calls++ >= hot.threshold()) {
            CompilerDirectives.transferToInterpreterAndInvalidate();
            counting = false;
            compiled = hot.compileFunction(function);
        }
        MethodHandle method = compiled;
        Object[] arguments = frame.getArguments();
        // The interpreter allocates a thread's stack where none could be reserved.
        if (method != null
                && arguments.length >= argumentCount
                && arguments[0] instanceof LLVMStack stack
                && stack.getStackPointer() != 0) {
            return HotCode.run(method, stack, arguments);
        }
        return interpreted.executeGeneric(frame);
    }
}
