package org.accrun.tools.events;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.selection.DeviceType;

/** The three structs that a callback of {@code acc_prof.h} is given. An event's start and end share them, and so its {@code tool_info}. */
@SuppressWarnings("restricted")
final class CallbackArguments {
    private static final int VERSION = 202506;
    private static final MethodHandle CALLBACK = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.ofVoid(ValueLayout.ADDRESS, ValueLayout.ADDRESS, ValueLayout.ADDRESS));

    private final Arena arena = Arena.ofAuto();
    private final MemorySegment profile = arena.allocate(72, 8);
    private final MemorySegment event = arena.allocate(56, 8);
    private final MemorySegment api = arena.allocate(40, 8);

    /** {@code file} and {@code function} are addresses of strings, and {@code lines} the construct's and the function's first and last. */
    CallbackArguments(
            DeviceInfo device,
            int thread,
            long async,
            long file,
            long function,
            int[] lines,
            int construct,
            boolean implicit) {
        int type = DeviceType.of(device.kind()).number();
        ints(profile, 4, (int) profile.byteSize(), VERSION, type, device.index(), thread);
        longs(profile, 24, async, async, file, function);
        ints(profile, 56, lines);
        ints(event, 4, 24, construct, implicit ? 1 : 0);
        int deviceApi =
                switch (device.kind()) {
                    case HOST, MULTICORE -> 0;
                    case CUDA -> 1;
                    case OPENCL, TORNADO -> 2;
                };
        ints(api, 0, deviceApi, (int) api.byteSize(), type, -1);
    }

    /** Makes it a data event or a launch event, which each have a name and three more words. */
    CallbackArguments with(long name, long first, long second, long third) {
        ints(event, 4, (int) event.byteSize());
        longs(event, 24, name, first, second, third);
        return this;
    }

    void deliver(int type, List<Long> callbacks) {
        ints(profile, 0, type);
        ints(event, 0, type);
        for (long callback : callbacks) {
            try {
                CALLBACK.invokeExact(MemorySegment.ofAddress(callback), profile, event, api);
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private static void ints(MemorySegment struct, long offset, int... values) {
        MemorySegment.copy(values, 0, struct, ValueLayout.JAVA_INT, offset, values.length);
    }

    private static void longs(MemorySegment struct, long offset, long... values) {
        MemorySegment.copy(values, 0, struct, ValueLayout.JAVA_LONG, offset, values.length);
    }
}
