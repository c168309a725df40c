package org.accrun.backend.tornado;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;

/** A kernel that TornadoVM has installed. It keeps its arguments between launches, so only new ones are passed on. */
final class SdkKernel {
    private final Reflected code;
    private final Reflected kernel;
    private final ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final BitSet set = new BitSet();
    private long[] current = new long[0];

    SdkKernel(Reflected code) {
        this.code = code;
        this.kernel = code.get("getKernel");
    }

    Reflected handle() {
        return kernel;
    }

    String source() {
        return code.value(String.class, "getGeneratedSourceCode");
    }

    void setArgument(int index, int bytes, long bits) {
        if (index >= current.length) {
            current = Arrays.copyOf(current, 2 * index + 1);
        }
        if (!set.get(index) || current[index] != bits) {
            set.set(index);
            current[index] = bits;
            kernel.call("setArg", index, word.putLong(0, bits).position(bytes));
        }
    }

    void leaveUnused(int index) {
        kernel.call("setArgUnused", index);
    }

    void release() {
        code.call("invalidate");
    }
}
