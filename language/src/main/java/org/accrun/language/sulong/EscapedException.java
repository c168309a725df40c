package org.accrun.language.sulong;

import com.oracle.truffle.llvm.runtime.LLVMContext;
import com.oracle.truffle.llvm.runtime.except.LLVMUserException;
import com.oracle.truffle.llvm.runtime.memory.LLVMStack;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMToNativeNodeGen;
import com.oracle.truffle.llvm.runtime.pointer.LLVMNativePointer;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.lift.SourceNames;
import org.accrun.language.sulong.access.CallSites;
import org.accrun.runtime.memory.HostMemory;

/** Catches a C++ exception that has left a function called from outside, and words it. Offsets are those of the Itanium ABI. */
final class EscapedException {
    private static final int NAME_IN_TYPE = 8;
    private static final int WHAT_IN_TABLE = 16;

    private EscapedException() {}

    static Failure of(LLVMUserException escaped, LLVMContext context, LLVMStack stack) {
        JavaFunctions functions = new JavaFunctions(context);
        Object header = escaped.getUnwindHeader();
        Object standard =
                context.getSymbolUncached(context.getGlobalScopeChain().get("_ZTISt9exception"));
        // A test that succeeds leaves the address of the std::exception for the catch to return.
        boolean hasText = (Integer) call(functions, "sulong_eh_canCatch", stack, header, standard) != 0;
        long object = address(call(functions, "__cxa_begin_catch", stack, header));
        long type = address(call(functions, "__cxa_current_exception_type", stack));
        String name = SourceNames.of("_Z" + HostMemory.string(HostMemory.word(type + NAME_IN_TYPE)));
        String message = name.startsWith("_Z") ? "an exception" : name;
        if (hasText) {
            Object text = context.getFunctionDescriptor(
                            LLVMNativePointer.create(HostMemory.word(HostMemory.word(object) + WHAT_IN_TABLE)))
                    .getFunctionCode()
                    .getLLVMIRFunctionSlowPath()
                    .call(stack, LLVMNativePointer.create(object));
            message += ": " + HostMemory.string(address(text));
        }
        call(functions, "__cxa_end_catch", stack);
        return Failure.program(CallSites.of(escaped), "nothing catches " + message);
    }

    private static Object call(JavaFunctions functions, String name, Object... arguments) {
        return functions.find(name).getLLVMIRFunctionSlowPath().call(arguments);
    }

    private static long address(Object pointer) {
        return LLVMToNativeNodeGen.getUncached().executeWithTarget(pointer).asNative();
    }
}
