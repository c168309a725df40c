package org.accrun.backend.tornado;

import java.util.Arrays;

/** A kernel that TornadoVM has installed. It keeps its arguments between launches, so only new ones are passed on. */
final class SdkKernel {
    private final Reflected code;
    private final Reflected kernel;
    private final SdkCalls calls;
    private final long handle;
    private final byte[] word = new byte[Long.BYTES];
    private boolean[] set = new boolean[0];
    private long[] current = new long[0];

    SdkKernel(Reflected code, SdkCalls calls) {
        this.code = code;
        this.kernel = code.get("getKernel");
        this.calls = calls;
        this.handle = kernel.number("getOclKernelID");
    }

    long handle() {
        return handle;
    }

    String source() {
        return code.value(String.class, "getGeneratedSourceCode");
    }

    void setArgument(int index, int bytes, long bits) {
        if (index >= current.length) {
            current = Arrays.copyOf(current, 2 * index + 1);
            set = Arrays.copyOf(set, current.length);
        }
        if (!set[index] || current[index] != bits) {
            set[index] = true;
            current[index] = bits;
            for (int i = 0; i < bytes; i++) {
                word[i] = (byte) (bits >> (Byte.SIZE * i));
            }
            calls.setArgument(handle, index, bytes, word);
        }
    }

    void leaveUnused(int index) {
        kernel.call("setArgUnused", index);
    }

    void release() {
        code.call("invalidate");
    }
}
