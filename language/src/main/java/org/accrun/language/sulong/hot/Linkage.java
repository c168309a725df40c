package org.accrun.language.sulong.hot;

import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.llvm.parser.model.SymbolImpl;
import com.oracle.truffle.llvm.parser.model.functions.FunctionSymbol;
import com.oracle.truffle.llvm.parser.model.symbols.constants.CastConstant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.GetElementPointerConstant;
import com.oracle.truffle.llvm.parser.model.symbols.constants.integer.IntegerConstant;
import com.oracle.truffle.llvm.parser.model.symbols.globals.GlobalVariable;
import com.oracle.truffle.llvm.runtime.LLVMAlias;
import com.oracle.truffle.llvm.runtime.LLVMContext;
import com.oracle.truffle.llvm.runtime.LLVMFunctionCode;
import com.oracle.truffle.llvm.runtime.LLVMFunctionDescriptor;
import com.oracle.truffle.llvm.runtime.except.LLVMUserException;
import com.oracle.truffle.llvm.runtime.memory.LLVMStack;
import com.oracle.truffle.llvm.runtime.pointer.LLVMManagedPointer;
import com.oracle.truffle.llvm.runtime.pointer.LLVMNativePointer;
import com.oracle.truffle.llvm.runtime.pointer.LLVMPointer;
import java.util.Map;
import java.util.OptionalLong;
import org.accrun.language.bytecode.Declined;
import org.accrun.language.bytecode.Interpreter;
import org.accrun.language.bytecode.Routine;
import org.accrun.language.bytecode.Target;
import org.accrun.language.bytecode.Values;
import org.accrun.language.sulong.access.EntryPointNode;
import org.accrun.language.sulong.access.Errno;
import org.accrun.language.sulong.access.TrackedOperator;
import org.jspecify.annotations.Nullable;

/** Tells bytecode what Sulong has linked each name and each address to. */
record Linkage(LLVMContext context, Errno errnos, Map<RootNode, SulongFunction> functions) implements Interpreter {
    @Override
    public Class<? extends Throwable> exception() {
        return LLVMUserException.class;
    }

    @Override
    public void setStackPointer(Object stack, long stackPointer) {
        ((LLVMStack) stack).setStackPointer(stackPointer);
    }

    @Override
    public long errno() {
        return errnos.address();
    }

    @Override
    public Target at(long address) {
        return of(context.getFunctionDescriptor(LLVMNativePointer.create(address)));
    }

    Target named(SulongFunction user, String name) {
        LLVMPointer pointer = find(user, name);
        return of(
                LLVMManagedPointer.isInstance(pointer)
                        ? LLVMManagedPointer.cast(pointer).getObject()
                        : null);
    }

    private Target of(@Nullable Object descriptor) {
        if (!(descriptor instanceof LLVMFunctionDescriptor function)) {
            return new Target.Unknown();
        }
        LLVMFunctionCode code = function.getFunctionCode();
        if (code.isLLVMIRFunction()) {
            return of(code.getLLVMIRFunctionSlowPath().getRootNode());
        }
        return code.isNativeFunctionSlowPath()
                ? new Target.Native(code.getLLVMFunction().getName(), Crossing.bits(code.getNativeFunctionSlowPath()))
                : new Target.Unknown();
    }

    private Target of(RootNode root) {
        if (root instanceof EntryPointNode node) {
            return new Target.Entry(node.entry());
        } else if (root instanceof TrackedOperator tracked) {
            return new Target.Tracked(tracked.allocates(), of(tracked.operator()), of(tracked.notice()));
        }
        return functions.get(root) instanceof SulongFunction function && routine(function) instanceof Routine routine
                ? new Target.Bitcode(routine)
                : new Target.Unknown();
    }

    /** Gives null for a function of older bitcode that does not say what its parameters are. */
    @Nullable
    Routine routine(SulongFunction function) {
        try {
            return function.routine(this);
        } catch (Declined _) {
            return null;
        }
    }

    OptionalLong fixed(SulongFunction user, SymbolImpl constant) {
        if (!isFixed(user, constant)) {
            return OptionalLong.empty();
        }
        LLVMStack stack = context.getThreadingStack().getStack(context.getLanguage());
        return OptionalLong.of(Stub.ofConstant(user, constant).run(stack, stack.getStackPointer(), new Values(0)));
    }

    /** A thread's own variable is not, and neither is a symbol that nothing defines, which is an error only when it is reached. */
    private boolean isFixed(SulongFunction user, SymbolImpl constant) {
        return switch (constant) {
            case GlobalVariable variable -> !variable.isThreadLocal() && find(user, variable.getName()) != null;
            case FunctionSymbol function -> find(user, function.getName()) != null;
            case GetElementPointerConstant address -> isFixed(user, address.getBasePointer());
            case CastConstant cast -> isFixed(user, cast.getValue());
            default -> constant instanceof IntegerConstant;
        };
    }

    private @Nullable LLVMPointer find(SulongFunction user, String name) {
        return context.getSymbolUncached(LLVMAlias.resolveAlias(user.module.lookupSymbol(name)));
    }
}
