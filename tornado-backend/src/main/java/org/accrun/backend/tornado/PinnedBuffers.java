package org.accrun.backend.tornado;

import java.lang.foreign.SymbolLookup;
import java.util.HashMap;
import java.util.Map;
import org.accrun.runtime.driver.NativeFunction;

/** Host memory that a driver pins, because it is a mapped buffer. TornadoVM maps none, so that call goes to OpenCL. */
final class PinnedBuffers implements AutoCloseable {
    private static final int BLOCKING = 1;
    private static final int MAP_READ_AND_WRITE = 3;

    private final SdkDevice sdk;
    private final SdkQueue queue;
    private final SymbolLookup openCl = NativeFunction.library("libOpenCL.so.1").orElseThrow();
    private final Map<Long, Long> addresses = new HashMap<>();

    PinnedBuffers(SdkDevice sdk, SdkQueue queue) {
        this.sdk = sdk;
        this.queue = queue;
    }

    /** Returns 0 if the driver refuses. */
    synchronized long allocate(long bytes) {
        long buffer = sdk.createHostBuffer(bytes);
        if (buffer == 0) {
            return 0;
        }
        long address = NativeFunction.in(openCl, "clEnqueueMapBuffer")
                .call(queue.handle(), buffer, BLOCKING, MAP_READ_AND_WRITE, 0, bytes);
        addresses.put(buffer, address);
        return address;
    }

    @Override
    public synchronized void close() {
        addresses.forEach((buffer, address) -> {
            NativeFunction.in(openCl, "clEnqueueUnmapMemObject").call(queue.handle(), buffer, address);
            sdk.releaseBuffer(buffer);
        });
    }
}
