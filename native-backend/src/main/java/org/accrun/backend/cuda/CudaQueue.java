package org.accrun.backend.cuda;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import org.accrun.backend.driver.Graphing;
import org.accrun.backend.driver.SpilledParameters;
import org.accrun.backend.driver.Start;
import org.accrun.runtime.data.Event;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.driver.Scratch;

/** A {@code CUstream}. */
final class CudaQueue implements Graphing {
    private static final int PROGRAMMATIC_STREAM_SERIALIZATION = 6;
    private static final int CONFIGURATION_WORDS = 7;
    private static final int ATTRIBUTE_WORDS = 9;

    private final CudaDevice device;
    private volatile long stream;

    private final CudaArguments arguments = new CudaArguments();

    /** A {@code CUlaunchConfig}, and after it its one attribute. */
    private final MemorySegment configuration =
            Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, CONFIGURATION_WORDS + ATTRIBUTE_WORDS);

    /** Device memory for spilled arguments. The stream's order lets all launches use the same. */
    private long spilled;

    private long spilledBytes;

    CudaQueue(CudaDevice device, long stream) {
        this.device = device;
        this.stream = stream;
        configuration.setAtIndex(ValueLayout.JAVA_LONG, 4, stream);
        configuration.setAtIndex(ValueLayout.JAVA_LONG, 5, configuration.address() + CONFIGURATION_WORDS * Long.BYTES);
        configuration.setAtIndex(ValueLayout.JAVA_LONG, 6, 1);
        configuration.setAtIndex(ValueLayout.JAVA_LONG, CONFIGURATION_WORDS, PROGRAMMATIC_STREAM_SERIALIZATION);
        configuration.setAtIndex(ValueLayout.JAVA_LONG, CONFIGURATION_WORDS + 1, 1);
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
    public void launch(CompiledKernel compiled, int groups, long[] all) {
        CudaKernel kernel = (CudaKernel) compiled;
        long[] words = kernel.spills() ? spill(all) : all;
        CudaDriver driver = device.enter();
        if (kernel.brief() && device.overlapping() instanceof CudaDriver.Overlapping newer) {
            kernel.shape(groups, configuration, 0);
            driver.check(newer.launchKernel().call(configuration.address(), kernel.function(), arguments.of(words), 0));
        } else {
            driver.check(driver.launchKernel.call(
                    kernel.function(),
                    (long) groups * kernel.parts(),
                    1,
                    1,
                    kernel.groupSize(),
                    1,
                    1,
                    0,
                    stream,
                    arguments.of(words),
                    0));
        }
    }

    /** Sends the arguments that do not fit, and gives the others. The driver has read pageable memory when its copy returns. */
    private long[] spill(long[] all) {
        int kept = SpilledParameters.kept(all.length, CudaKernel.MOST_PARAMETERS);
        long bytes = (long) (all.length - kept) * Long.BYTES;
        if (bytes > spilledBytes) {
            // Launches may still read the smaller block, which is left until the device closes.
            spilled = device.allocate(2 * bytes);
            device.enter().check(spilled == 0 ? CudaDriver.OUT_OF_MEMORY : 0);
            spilledBytes = 2 * bytes;
        }
        try (Scratch scratch = new Scratch()) {
            copyToDevice(spilled, scratch.words(Arrays.copyOfRange(all, kept, all.length)), bytes);
        }
        long[] words = Arrays.copyOf(all, kept + 1);
        words[kept] = spilled;
        return words;
    }

    @Override
    public boolean fitsGraph(Start start) {
        return !((CudaKernel) start.compiled()).spills();
    }

    @Override
    public Graph graph(List<Start> starts) {
        return new CudaGraph(device, stream, starts);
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

    @Override
    public void adopt(long handle) {
        stream = handle;
        configuration.setAtIndex(ValueLayout.JAVA_LONG, 4, handle);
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
