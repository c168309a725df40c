package org.accrun.language.sulong;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.nodes.DirectCallNode;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.llvm.parser.LLVMParserRuntime;
import com.oracle.truffle.llvm.parser.LazyToTruffleConverterImpl;
import com.oracle.truffle.llvm.parser.factories.BasicNodeFactory;
import com.oracle.truffle.llvm.parser.model.functions.FunctionDeclaration;
import com.oracle.truffle.llvm.runtime.LLVMFunctionCode;
import com.oracle.truffle.llvm.runtime.LLVMLanguage;
import com.oracle.truffle.llvm.runtime.config.CommonLanguageOptions;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMExpressionNode;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMToNativeNode;
import com.oracle.truffle.llvm.runtime.pointer.LLVMNativePointer;
import org.accrun.runtime.memory.HostMemory;

/** Adjusts the libc++ that comes with Sulong, which accrun's front end never sees. */
final class CxxLibrary {
    /** Any function of the library that its constructors have not called. */
    private static final String UNPARSED =
            "_ZNKSt3__112basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEE7compareEPKc";

    private CxxLibrary() {}

    /** Its strings and paths are compared with {@code llvm.ucmp}, which Sulong itself lacks. */
    static void supplyComparison(JavaFunctions functions) {
        if (functions.find(UNPARSED).getFunction() instanceof LLVMFunctionCode.LazyLLVMIRFunction lazy) {
            Object converter = PrivateField.read(LLVMFunctionCode.LazyLLVMIRFunction.class, "converter", lazy);
            LLVMParserRuntime parser =
                    (LLVMParserRuntime) PrivateField.read(LazyToTruffleConverterImpl.class, "runtime", converter);
            PrivateField.write(LLVMParserRuntime.class, "nodeFactory", parser, new ComparingFactory((BasicNodeFactory)
                    parser.getNodeFactory()));
        }
    }

    /** Sulong's test of a {@code catch} clause does not know the stand-in that {@code std::rethrow_exception} throws. */
    static void catchRethrownExceptions(JavaFunctions functions, LLVMLanguage language) {
        functions.wrap("sulong_eh_canCatch", original -> new CatchTest(language, original));
    }

    /** Has the runtime hear of every {@code new} and {@code delete}. The library frees blocks that the program allocated, and the other way round. */
    static void trackAllocations(JavaFunctions functions, LLVMLanguage language) {
        functions.wrap(
                "_Znwm", original -> new Tracked(language, original, functions.find("__accrun_allocated"), true));
        functions.wrap("_ZdlPv", original -> new Tracked(language, original, functions.find("__accrun_freed"), false));
    }

    private static final class ComparingFactory extends BasicNodeFactory {
        ComparingFactory(BasicNodeFactory original) {
            super(original.getLanguage(), original.getDataLayout(), (CommonLanguageOptions)
                    PrivateField.read(BasicNodeFactory.class, "engineOptions", original));
        }

        @Override
        protected LLVMExpressionNode getLLVMBuiltin(
                FunctionDeclaration declaration, LLVMExpressionNode[] arguments, int callerArgumentCount) {
            return declaration.getName().equals("llvm.ucmp.i32.i64")
                    ? new UnsignedComparison(arguments[1], arguments[2])
                    : super.getLLVMBuiltin(declaration, arguments, callerArgumentCount);
        }
    }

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

    /** Tests the exception that a stand-in stands for. Offsets are those of libc++abi, from an exception's unwind header. */
    private static final class CatchTest extends RootNode {
        private static final int STAND_IN = 1;
        private static final int PRIMARY_OBJECT = -88;
        private static final int CAUGHT_OBJECT = -8;
        private static final int OWN_OBJECT = 32;

        @Child
        private DirectCallNode original;

        CatchTest(LLVMLanguage language, DirectCallNode original) {
            super(language);
            this.original = original;
        }

        @Override
        public Object execute(VirtualFrame frame) {
            return test(frame.getArguments());
        }

        @TruffleBoundary
        private Object test(Object[] arguments) {
            long header = LLVMNativePointer.cast(arguments[1]).asNative();
            if ((byte) HostMemory.word(header) != STAND_IN) {
                return original.call(arguments);
            }
            long primary = HostMemory.word(header + PRIMARY_OBJECT) - OWN_OBJECT;
            Object caught = original.call(arguments[0], LLVMNativePointer.create(primary), arguments[2]);
            HostMemory.setWord(header + CAUGHT_OBJECT, HostMemory.word(primary + CAUGHT_OBJECT));
            return caught;
        }
    }

    /** An operator with a call of the runtime after it, or before it. The first argument of each is Sulong's stack. */
    private static final class Tracked extends RootNode {
        private final boolean allocates;

        @Child
        private DirectCallNode operator;

        @Child
        private DirectCallNode notice;

        Tracked(LLVMLanguage language, DirectCallNode operator, LLVMFunctionCode notice, boolean allocates) {
            super(language);
            this.allocates = allocates;
            this.operator = operator;
            this.notice = DirectCallNode.create(notice.getLLVMIRFunctionSlowPath());
        }

        @Override
        public Object execute(VirtualFrame frame) {
            Object[] arguments = frame.getArguments();
            if (!allocates) {
                notice.call(arguments[0], arguments[1]);
            }
            Object result = operator.call(arguments[0], arguments[1]);
            if (allocates) {
                notice.call(arguments[0], result, arguments[1]);
            }
            return result;
        }
    }
}
