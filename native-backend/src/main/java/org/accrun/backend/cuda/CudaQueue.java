package org.accrun.backend.cuda;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.accrun.backend.driver.Graphing;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.driver.Scratch;
import org.accrun.runtime.observe.Event;

/** A {@code CUstream}. */
final class CudaQueue implements Graphing {
    private static final int CAPTURE_RELAXED = 2;

    private final CudaDevice device;
    private final long stream;

    /** A word for each argument, and the array of their addresses that the driver takes. Both only grow. */
    private MemorySegment values = MemorySegment.NULL;

    private MemorySegment pointers = MemorySegment.NULL;

    CudaQueue(CudaDevice device, long stream) {
        this.device = device;
        this.stream = stream;
    }

    @Override
    public void copyToDevice(long deviceAddress, long hostAddress, long bytes) {
        CudaDriver driver = device.enter();
        driver.check(driver.memcpyHtoDAsync.call(deviceAddress, hostAddress, bytes, stream));
    }

    @Override
    public void copyToHost(long hostAddress, long deviceAddress, long bytes) {
        CudaDriver driver = device.enter();
        driver.check(driver.memcpyDtoHAsync.call(hostAddress, deviceAddress, bytes, stream));
    }

    @Override
    public void copyWithin(long toAddress, long fromAddress, long bytes) {
        CudaDriver driver = device.enter();
        driver.check(driver.memcpyDtoDAsync.call(toAddress, fromAddress, bytes, stream));
    }

    @Override
    public void zero(long deviceAddress, long bytes) {
        CudaDriver driver = device.enter();
        driver.check(driver.memsetD8Async.call(deviceAddress, 0, bytes, stream));
    }

    @Override
    public void launch(CompiledKernel compiled, int groups, long[] arguments) {
        CudaKernel kernel = (CudaKernel) compiled;
        int count = kernel.parameterCount();
        if (values.byteSize() < (long) count * Long.BYTES) {
            makeRoom(2 * count);
        }
        // The driver reads as many bytes of each word as the parameter has, and the low ones come first.
        MemorySegment.copy(arguments, 0, values, ValueLayout.JAVA_LONG, 0, count);
        CudaDriver driver = device.enter();
        driver.check(driver.launchKernel.call(
                kernel.function(), groups, 1, 1, kernel.groupSize(), 1, 1, 0, stream, pointers.address(), 0));
    }

    private void makeRoom(int count) {
        Arena arena = Arena.ofAuto();
        values = arena.allocate(ValueLayout.JAVA_LONG, count);
        pointers = arena.allocate(ValueLayout.JAVA_LONG, count);
        for (long i = 0; i < count; i++) {
            pointers.setAtIndex(ValueLayout.JAVA_LONG, i, values.address() + i * Long.BYTES);
        }
    }

    @Override
    public long capture(Runnable launches) {
        CudaDriver driver = device.enter();
        driver.check(driver.streamBeginCapture.call(stream, CAPTURE_RELAXED));
        try (Scratch scratch = new Scratch()) {
            MemorySegment graph = scratch.word();
            long status;
            try {
                launches.run();
            } finally {
                status = driver.streamEndCapture.call(stream, graph.address());
            }
            driver.check(status);
            try {
                return driver.result(driver.graphInstantiate, Scratch.read(graph), 0);
            } finally {
                driver.graphDestroy.call(Scratch.read(graph));
            }
        }
    }

    @Override
    public void launchGraph(long graph) {
        CudaDriver driver = device.enter();
        driver.check(driver.graphLaunch.call(graph, stream, 0, 0));
    }

    @Override
    public void destroy(long graph) {
        device.enter().graphExecDestroy.call(graph);
    }

    @Override
    public Event mark() {
        CudaDriver driver = device.enter();
        long event = device.takeEvent();
        driver.check(driver.eventRecord.call(event, stream));
        return new CudaEvent(device, event);
    }

    @Override
    public void after(Event event) {
        CudaDriver driver = device.enter();
        driver.check(driver.streamWaitEvent.call(stream, ((CudaEvent) event).handle(), 0));
    }

    @Override
    public boolean isIdle() {
        CudaDriver driver = device.enter();
        return driver.isReady(driver.streamQuery.call(stream));
    }

    @Override
    public void finish() {
        CudaDriver driver = device.enter();
        driver.check(driver.streamSynchronize.call(stream));
    }

    @Override
    public long nativeHandle() {
        return stream;
    }

    private record CudaEvent(CudaDevice device, long handle) implements Event {
        @Override
        public boolean hasHappened() {
            CudaDriver driver = device.enter();
            return driver.isReady(driver.eventQuery.call(handle));
        }

        @Override
        public double secondsSince(Event earlier) {
            CudaDriver driver = device.enter();
            long milliseconds = driver.result(driver.eventElapsedTime, ((CudaEvent) earlier).handle(), handle);
            return Float.intBitsToFloat((int) milliseconds) / 1e3;
        }

        @Override
        public void close() {
            device.giveBack(handle);
        }
    }
}
