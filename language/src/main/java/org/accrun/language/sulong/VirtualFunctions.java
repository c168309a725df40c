package org.accrun.language.sulong;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.llvm.runtime.LLVMFunctionCode;
import com.oracle.truffle.llvm.runtime.LLVMLanguage;
import com.oracle.truffle.llvm.runtime.pointer.LLVMNativePointer;
import java.util.concurrent.atomic.AtomicLong;
import org.accrun.language.sulong.access.PrivateField;

/**
 * Sulong makes a native entrance to each function in a vtable, which for libc++ takes a fifth of a program's start. Without a
 * native library nothing can call one, so each gets a number that only Sulong knows.
 */
final class VirtualFunctions extends RootNode {
    /** No memory has these addresses, and Sulong's own handles have other tags. */
    private static final AtomicLong NEXT = new AtomicLong(1L << 56);

    /** A pointer to a member tells a virtual function by its low bit. */
    private static final long STEP = 16;

    private VirtualFunctions(LLVMLanguage language) {
        super(language);
    }

    @Override
    public Object execute(VirtualFrame frame) {
        return LLVMNativePointer.create(NEXT.addAndGet(STEP));
    }

    /** The library has been parsed, and is not loaded yet. */
    static void number(RootNode loader, LLVMLanguage language) {
        CallTarget numbers = new VirtualFunctions(language).getCallTarget();
        for (Object function :
                (Object[]) PrivateField.SYMBOLS_FUNCTIONS.read(PrivateField.LOADER_SYMBOLS.read(loader))) {
            if (PrivateField.SYMBOL_CODE.isOf(function)
                    && PrivateField.SYMBOL_CODE.read(function) instanceof LLVMFunctionCode code
                    && isMember(code.getLLVMFunction().getName())) {
                PrivateField.CODE_ENTRANCE.write(code, numbers);
            }
        }
    }

    /** Of a class in {@code std} or of a type's description, or a thunk for one. */
    private static boolean isMember(String name) {
        return name.startsWith("_ZNS")
                || name.startsWith("_ZNK")
                || name.startsWith("_ZT")
                || name.contains("_type_info");
    }
}
