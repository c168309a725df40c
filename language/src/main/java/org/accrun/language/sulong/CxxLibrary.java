package org.accrun.language.sulong;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.nodes.DirectCallNode;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.llvm.runtime.LLVMLanguage;
import com.oracle.truffle.llvm.runtime.pointer.LLVMNativePointer;
import org.accrun.language.sulong.access.TrackedOperator;
import org.accrun.runtime.memory.HostMemory;

/** Adjusts the libc++ that comes with Sulong, which accrun's front end never sees. */
final class CxxLibrary {
    private CxxLibrary() {}

    /** Sulong's test of a {@code catch} clause does not know the stand-in that {@code std::rethrow_exception} throws. */
    static void catchRethrownExceptions(JavaFunctions functions, LLVMLanguage language) {
        functions.wrap("sulong_eh_canCatch", original -> new CatchTest(language, original));
    }

    /** Has the runtime hear of every {@code new} and {@code delete}. The library frees blocks that the program allocated, and the other way round. */
    static void trackAllocations(JavaFunctions functions, LLVMLanguage language) {
        functions.wrap(
                "_Znwm",
                original -> new TrackedOperator(language, original, functions.find("__accrun_allocated"), true));
        functions.wrap(
                "_ZdlPv", original -> new TrackedOperator(language, original, functions.find("__accrun_freed"), false));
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
}
