package org.accrun.backend.tornado;

import java.lang.invoke.MethodHandle;

/**
 * The calls into TornadoVM's driver that each launch makes. They mostly run before the JVM has compiled them, so they are
 * bound once, with their exact types, and box nothing.
 */
final class SdkCalls {
    private static final int EXECUTION_STATUS = 0x11D3;

    private final MethodHandle setArgument;
    private final MethodHandle launch;
    private final MethodHandle write;
    private final MethodHandle read;
    private final MethodHandle flush;
    private final MethodHandle finish;
    private final MethodHandle eventInfo;
    private final MethodHandle releaseEvent;

    SdkCalls(Sdk sdk) {
        Reflected queues = sdk.type("drivers.opencl.OCLCommandQueue");
        Reflected events = sdk.type("drivers.opencl.OCLEvent");
        Class<?> word = long.class;
        Class<?> words = long[].class;
        setArgument =
                sdk.type("drivers.opencl.OCLKernel").handle("clSetKernelArg", word, int.class, word, byte[].class);
        launch = queues.handle("clEnqueueNDRangeKernel", word, word, int.class, words, words, words, words);
        write = queues.handle("writeArrayToDevice", word, word, word, boolean.class, word, word, word, words);
        read = queues.handle("readArrayFromDeviceOffHeap", word, word, word, boolean.class, word, word, word, words);
        flush = queues.handle("clFlush", word);
        finish = queues.handle("clFinish", word);
        eventInfo = events.handle("clGetEventInfo", word, int.class, byte[].class);
        releaseEvent = events.handle("clReleaseEvent", word);
    }

    void setArgument(long kernel, int index, long bytes, byte[] value) {
        try {
            setArgument.invokeExact(kernel, index, bytes, value);
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    long launch(long queue, long kernel, long[] threads, long[] groupSize) {
        try {
            return (long) launch.invokeExact(queue, kernel, 1, (long[]) null, threads, groupSize, (long[]) null);
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    long write(long queue, long buffer, long offset, long hostAddress, long bytes) {
        try {
            return (long) write.invokeExact(queue, hostAddress, 0L, false, offset, bytes, buffer, (long[]) null);
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    long read(long queue, long buffer, long offset, long hostAddress, long bytes, boolean blocking) {
        try {
            return (long) read.invokeExact(queue, hostAddress, 0L, blocking, offset, bytes, buffer, (long[]) null);
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    void flush(long queue) {
        try {
            flush.invokeExact(queue);
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    void finish(long queue) {
        try {
            finish.invokeExact(queue);
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    void status(long event, byte[] into) {
        try {
            eventInfo.invokeExact(event, EXECUTION_STATUS, into);
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    void release(long event) {
        try {
            releaseEvent.invokeExact(event);
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    private static RuntimeException failed(Throwable cause) {
        return new IllegalStateException("TornadoVM failed: " + Reflected.rootCause(cause), cause);
    }
}
