package org.accrun.language.sulong.access;

import com.oracle.truffle.api.interop.InteropException;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.llvm.runtime.LLVMContext;
import com.oracle.truffle.llvm.runtime.NativeContextExtension;
import java.lang.foreign.ValueLayout;
import org.accrun.runtime.memory.HostMemory;

/** Where Sulong keeps each thread's {@code errno}, which libffi copies to the real one and back around a call. */
public record Errno(ThreadLocal<Long> addresses) {
    public Errno(LLVMContext context) {
        this(ThreadLocal.withInitial(() -> find(context)));
    }

    public long address() {
        return addresses.get();
    }

    /** Gives what a function that fails returns. */
    public long fail(int error) {
        HostMemory.at(address(), Integer.BYTES).set(ValueLayout.JAVA_INT, 0, error);
        return -1;
    }

    private static long find(LLVMContext context) {
        Object function = context.getContextExtension(NativeContextExtension.class)
                .getNativeFunction("__errno_location", "():SINT64");
        try {
            return (Long) InteropLibrary.getUncached().execute(function);
        } catch (InteropException e) {
            throw new IllegalStateException(e);
        }
    }
}
