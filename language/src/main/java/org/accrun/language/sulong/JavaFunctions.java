package org.accrun.language.sulong;

import com.oracle.truffle.api.RootCallTarget;
import com.oracle.truffle.api.nodes.DirectCallNode;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.llvm.runtime.IDGenerater;
import com.oracle.truffle.llvm.runtime.LLVMContext;
import com.oracle.truffle.llvm.runtime.LLVMFunction;
import com.oracle.truffle.llvm.runtime.LLVMFunctionCode;
import com.oracle.truffle.llvm.runtime.LLVMFunctionDescriptor;
import com.oracle.truffle.llvm.runtime.LLVMScope;
import com.oracle.truffle.llvm.runtime.LLVMScopeChain;
import com.oracle.truffle.llvm.runtime.debug.type.LLVMSourceFunctionType;
import com.oracle.truffle.llvm.runtime.pointer.LLVMManagedPointer;
import com.oracle.truffle.llvm.runtime.types.FunctionType;
import com.oracle.truffle.llvm.runtime.types.PointerType;
import com.oracle.truffle.llvm.runtime.types.PrimitiveType;
import com.oracle.truffle.llvm.runtime.types.Type;
import com.oracle.truffle.llvm.runtime.types.VoidType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.accrun.language.sulong.access.EntryPointNode;
import org.accrun.language.sulong.access.PrivateField;
import org.accrun.runtime.execution.EntryPoint;
import org.jspecify.annotations.Nullable;

/** Gives Java code C names, so that Sulong links to it as to a function of a bitcode library. */
final class JavaFunctions {
    private static final String LIBRARY = "accrun";

    private final LLVMContext context;

    JavaFunctions(LLVMContext context) {
        this.context = context;
    }

    /** Adds a library to the global scope. A program's own function of the same name comes first. */
    void define(List<EntryPoint> entries) {
        IDGenerater ids = (IDGenerater) PrivateField.LIBRARY_NUMBERS.read(context.getLanguage());
        IDGenerater.BitcodeID library = ids.generateID(LIBRARY);
        context.initializeSymbolTable(library, entries.size());
        LLVMScope scope = new LLVMScope();
        for (int index = 0; index < entries.size(); index++) {
            EntryPoint entry = entries.get(index);
            LLVMFunction function = LLVMFunction.create(
                    entry.name(), code(entry), type(entry.signature()), library, index, true, LIBRARY, false);
            scope.register(function);
            LLVMManagedPointer pointer = LLVMManagedPointer.create(
                    context.createFunctionDescriptor(function, new LLVMFunctionCode(function)));
            context.initializeSymbol(function, pointer);
            context.registerSymbolReverseMap(new ArrayList<>(List.of(function)), pointer);
        }
        context.addGlobalScope(new LLVMScopeChain(library, scope));
    }

    /** Replaces functions of Sulong's own C library, which on Windows lacks some. */
    void replace(List<EntryPoint> entries) {
        for (EntryPoint entry : entries) {
            if (context.getGlobalScopeChain().getFunction(entry.name()) == null) {
                define(List.of(entry));
            } else {
                find(entry.name()).define(code(entry));
            }
        }
    }

    /** Replaces a function of a library by a node that is given the original. */
    void wrap(String name, Function<DirectCallNode, RootNode> wrapper) {
        LLVMFunctionCode code = find(name);
        RootNode root = wrapper.apply(DirectCallNode.create(code.getLLVMIRFunctionSlowPath()));
        LLVMFunctionCode.Function wrapped = new LLVMFunctionCode.LLVMIRFunction(root.getCallTarget(), null);
        code.define(wrapped);
        // Sulong's own nodes start from the symbol.
        PrivateField.FUNCTION_CODE.write(code.getLLVMFunction(), wrapped);
    }

    /** The code of a function in the global scope. */
    LLVMFunctionCode find(String name) {
        LLVMFunction function = context.getGlobalScopeChain().getFunction(name);
        Object descriptor =
                LLVMManagedPointer.cast(context.getSymbolUncached(function)).getObject();
        return ((LLVMFunctionDescriptor) descriptor).getFunctionCode();
    }

    /** A program calls few of the entry points, so a node is made at the first call. */
    private LLVMFunctionCode.Function code(EntryPoint entry) {
        return new LLVMFunctionCode.LazyLLVMIRFunction(new LLVMFunctionCode.LazyToTruffleConverter() {
            @Override
            public RootCallTarget convert() {
                return new EntryPointNode(context.getLanguage(), entry).getCallTarget();
            }

            @Override
            public @Nullable LLVMSourceFunctionType getSourceType() {
                return null;
            }
        });
    }

    private static FunctionType type(String signature) {
        FunctionType type =
                new FunctionType(type(signature.charAt(0)), signature.length() - 1, FunctionType.NOT_VARARGS);
        for (int i = 1; i < signature.length(); i++) {
            type.setArgumentType(i - 1, type(signature.charAt(i)));
        }
        return type;
    }

    private static Type type(char letter) {
        return switch (letter) {
            case 'v' -> VoidType.INSTANCE;
            case 'i' -> PrimitiveType.I32;
            case 'l' -> PrimitiveType.I64;
            case 'd' -> PrimitiveType.DOUBLE;
            case 'p' -> PointerType.PTR;
            default -> throw new IllegalArgumentException("no type has the letter " + letter);
        };
    }
}
