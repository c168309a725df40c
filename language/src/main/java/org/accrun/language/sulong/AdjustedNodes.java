package org.accrun.language.sulong;

import com.oracle.truffle.api.frame.FrameDescriptor;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.api.source.Source;
import com.oracle.truffle.llvm.parser.LLVMParserRuntime;
import com.oracle.truffle.llvm.parser.factories.BasicNodeFactory;
import com.oracle.truffle.llvm.parser.model.functions.FunctionDeclaration;
import com.oracle.truffle.llvm.runtime.LLVMFunction;
import com.oracle.truffle.llvm.runtime.config.CommonLanguageOptions;
import com.oracle.truffle.llvm.runtime.debug.scope.LLVMSourceLocation;
import com.oracle.truffle.llvm.runtime.memory.LLVMStack;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMExpressionNode;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMStatementNode;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMToNativeNode;
import com.oracle.truffle.llvm.runtime.nodes.base.LLVMBasicBlockNode;
import com.oracle.truffle.llvm.runtime.nodes.intrinsics.llvm.LLVMNoOpNodeGen;
import com.oracle.truffle.llvm.runtime.types.Type;
import com.oracle.truffle.llvm.runtime.types.symbols.LocalVariableDebugInfo;
import com.oracle.truffle.llvm.runtime.types.symbols.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.accrun.language.bytecode.Support;
import org.accrun.language.sulong.access.PrivateField;
import org.accrun.language.sulong.hot.HotCode;
import org.jspecify.annotations.Nullable;

/** Stands in for the factory that makes the nodes of one module's functions. */
final class AdjustedNodes extends BasicNodeFactory {
    private final @Nullable HotCode hot;

    private AdjustedNodes(BasicNodeFactory original, @Nullable HotCode hot) {
        super(original.getLanguage(), original.getDataLayout(), (CommonLanguageOptions)
                PrivateField.FACTORY_OPTIONS.read(original));
        this.hot = hot;
    }

    /** Takes effect for the functions that have not run yet. */
    static void install(LLVMParserRuntime module, @Nullable HotCode hot) {
        AdjustedNodes nodes = new AdjustedNodes((BasicNodeFactory) module.getNodeFactory(), hot);
        PrivateField.MODULE_FACTORY.write(module, nodes);
    }

    /**
     * Sulong saves a function's stack pointer only once some call has moved it, and a thread that is in the function
     * at that moment then fails to restore it. Prepared like this, every call saves it.
     */
    @Override
    public LLVMStack.LLVMStackAccess createStackAccess() {
        LLVMStack.LLVMNativeStackAccess access = (LLVMStack.LLVMNativeStackAccess) super.createStackAccess();
        access.prepareForAOT(getLanguage(), null);
        return access;
    }

    @Override
    public LLVMExpressionNode createAlloca(Type type, int alignment) {
        long bytes;
        try {
            bytes = getByteSize(type);
        } catch (Type.TypeOverflowException _) {
            bytes = 0;
        }
        if (bytes <= LargeLocalNode.PART_BYTES || bytes > Support.LARGEST_LOCAL) {
            return super.createAlloca(type, alignment);
        }
        List<LLVMExpressionNode> parts = new ArrayList<>();
        for (long left = bytes; left > 0; left -= LargeLocalNode.PART_BYTES) {
            parts.addFirst(createAlloca(Math.min(left, LargeLocalNode.PART_BYTES), alignment));
        }
        return new LargeLocalNode(parts);
    }

    @Override
    public RootNode createFunction(
            int exceptionSlot,
            LLVMBasicBlockNode[] blocks,
            LLVMStack.UniquesRegion structs,
            LLVMStatementNode[] prologue,
            FrameDescriptor frame,
            LocalVariableDebugInfo variables,
            String name,
            String sourceName,
            int parameters,
            Source source,
            LLVMSourceLocation location,
            LLVMFunction symbol) {
        Supplier<RootNode> maker = () -> super.createFunction(
                exceptionSlot,
                blocks,
                structs,
                prologue,
                frame,
                variables,
                name,
                sourceName,
                parameters,
                source,
                location,
                symbol);
        // The functions that start a program take its arguments as objects, which have no address.
        if (hot == null || name.equals("_start") || name.startsWith("__sulong_")) {
            return maker.get();
        }
        Object converter = PrivateField.FUNCTION_CONVERTER.read(symbol.getFunction());
        return hot.watch(symbol, WithoutDebugInfo.unwrap(converter), blocks, exceptionSlot, maker);
    }

    /** With null, the call goes to the function of that name. */
    @Override
    public @Nullable LLVMExpressionNode createLLVMBuiltin(
            Symbol target, LLVMExpressionNode[] arguments, Type.TypeArrayBuilder types, int callerArgumentCount) {
        String name = target instanceof FunctionDeclaration declared ? declared.getName() : "";
        if (name.equals("llvm.ucmp.i32.i64")) {
            return new UnsignedComparison(arguments[1], arguments[2]);
        } else if (name.equals("llvm.experimental.noalias.scope.decl")) {
            // Sulong would have removed it along with reading the debug information.
            return LLVMNoOpNodeGen.create();
        }
        return CLibrary.isCalledDirectly(name)
                ? null
                : super.createLLVMBuiltin(target, arguments, types, callerArgumentCount);
    }

    /** Sulong lacks {@code llvm.ucmp}, with which its own libc++ compares strings and paths. */
    private static final class UnsignedComparison extends LLVMExpressionNode {
        @Child
        private LLVMExpressionNode left;

        @Child
        private LLVMExpressionNode right;

        /** Sulong may hold a 64-bit integer as a pointer. */
        @Child
        private LLVMToNativeNode toNative = LLVMToNativeNode.createToNativeWithTarget();

        UnsignedComparison(LLVMExpressionNode left, LLVMExpressionNode right) {
            this.left = left;
            this.right = right;
        }

        @Override
        public Object executeGeneric(VirtualFrame frame) {
            return Long.compareUnsigned(
                    toNative.executeWithTarget(left.executeGeneric(frame)).asNative(),
                    toNative.executeWithTarget(right.executeGeneric(frame)).asNative());
        }
    }
}
