package org.accrun.backend.opencl;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.accrun.backend.driver.SpilledParameters;

/** The arguments of one {@code cl_kernel}. Those that exceed the device's limit travel in a buffer, which is the last parameter. */
final class KernelSlots {
    private static final int READ_ONLY_COPY_OF_HOST = 1 << 2 | 1 << 5;

    private final OpenClDriver driver;
    private final long context;
    private final long handle;
    private final int direct;
    private final MemorySegment rest;
    private final MemorySegment word = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG);

    /** The kernel had {@code count} parameters before {@link SpilledParameters#fit} made {@code handle}'s of it for {@code most}. */
    KernelSlots(OpenClDriver driver, long context, long handle, int count, int most) {
        this.driver = driver;
        this.context = context;
        this.handle = handle;
        this.direct = SpilledParameters.kept(count, most);
        this.rest = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, count - direct);
    }

    long handle() {
        return handle;
    }

    boolean overflow() {
        return rest.byteSize() > 0;
    }

    void setValue(int slot, int bytes, long bits) {
        if (slot >= direct) {
            rest.setAtIndex(ValueLayout.JAVA_LONG, slot - direct, bits);
        } else {
            set(slot, bytes, bits);
        }
    }

    /** Only as a buffer is a pointer sure to be allowed to be null. */
    void setPointer(int slot, long address) {
        if (slot >= direct || address == 0) {
            setValue(slot, Long.BYTES, address);
        } else {
            OpenClDriver.check(driver.svm().setKernelArg().call(handle, slot, address, 0));
        }
    }

    /** Comes right before a launch. Gives a buffer that is to be released after it has been enqueued, or 0. */
    long complete() {
        if (!overflow()) {
            return 0;
        }
        long buffer = OpenClDriver.create(
                driver.createBuffer, context, READ_ONLY_COPY_OF_HOST, rest.byteSize(), rest.address());
        set(direct, Long.BYTES, buffer);
        return buffer;
    }

    private void set(int slot, int bytes, long bits) {
        word.set(ValueLayout.JAVA_LONG, 0, bits);
        OpenClDriver.check(driver.setKernelArg.call(handle, slot, bytes, word.address()));
    }
}
