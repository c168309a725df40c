package org.accrun.runtime.region;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.ReadablePages;
import org.accrun.runtime.replay.Recording;
import org.jspecify.annotations.Nullable;

/**
 * The loads and stores that the host makes for one execution of a region, each where a kernel would find the data. It is
 * reused. Without a context there is no device yet, and all is read on the host.
 */
final class HostAccesses {
    private final HostProgram program;
    private final RegionVariables variables;
    private final PointerResolver resolver;
    private long readablePage;

    /** Whether a kernel that uses the host's memory may not have finished. */
    private boolean hostInUse;

    HostAccesses(HostProgram program, RegionVariables variables, PointerResolver resolver) {
        this.program = program;
        this.variables = variables;
        this.resolver = resolver;
    }

    void reset() {
        readablePage = -1;
        hostInUse = false;
    }

    void kernelStarts(RegionContext context) {
        hostInUse = context.isShared();
    }

    long readVariable(long address, boolean shared, Type type, @Nullable RegionContext context) {
        if (context == null) {
            return HostMemory.load(address, type);
        }
        Mapping copy =
                shared ? resolver.copyAt(address, context) : resolver.privates().existing(address);
        if (copy != null) {
            return load(copy, address, type, context);
        }
        if (shared) {
            settle(address, type, context);
        }
        long bits = HostMemory.load(address, type);
        if (context.recording() instanceof Recording recording) {
            recording.input(address, type, bits);
        }
        return bits;
    }

    void writeVariable(long address, Type type, long bits, RegionContext context) {
        settle(address, type, context);
        resolver.write(address, type, bits, context);
    }

    long read(long address, Type type, @Nullable RegionContext context) {
        if (context == null) {
            return isReadable(address, type) ? HostMemory.load(address, type) : 0;
        }
        Mapping copy = resolver.copyAt(address, context);
        if (copy != null) {
            return load(copy, address, type, context);
        }
        copy = resolver.atDeviceAddress(address, context);
        if (copy != null) {
            return load(copy, address - copy.shift(), type, context);
        }
        settle(address, type, context);
        if (!isReadable(address, type)) {
            return readForeign(address, type, context);
        }
        long bits = HostMemory.load(address, type);
        if (context.recording() instanceof Recording recording) {
            recording.guard(address, type, bits);
            if (variables.containing(address) < 0) {
                recording.reliance().onAllocations(); // or the address may be unreadable by the next launch
            }
        }
        return bits;
    }

    private static long load(Mapping copy, long address, Type type, RegionContext context) {
        long bits = context.memory().transfers().load(copy, address, type, context.queue());
        if (context.recording() instanceof Recording recording) {
            recording.reliance().onContents(copy);
        }
        return bits;
    }

    /** Waits for the work that may write this host memory. */
    private void settle(long address, Type type, RegionContext context) {
        if (hostInUse) {
            context.queue().finish();
            hostInUse = false;
        }
        context.memory().queues().settleHost(address, address + type.bytes());
    }

    private boolean isReadable(long address, Type type) {
        return isReadable(address) && isReadable(address + type.bytes() - 1);
    }

    private boolean isReadable(long address) {
        long page = address & -ReadablePages.PAGE;
        if (page != readablePage
                && variables.containing(address) < 0
                && program.allocations().containing(address) == null
                && !program.pages().isReadable(address)) {
            return false;
        }
        readablePage = page;
        return true;
    }

    /** Memory that a CUDA library allocated is in no table. The read may be speculative, so an address that the driver refuses gives 0. */
    private static long readForeign(long address, Type type, RegionContext context) {
        context.spoilRecording();
        if (context.memory().device().info().kind() != DeviceKind.CUDA || address < ReadablePages.PAGE) {
            return 0;
        }
        context.queue().finish();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(type.bytes());
            context.queue().submit().copyToHost(value.address(), address, type.bytes());
            context.queue().finish();
            return HostMemory.load(value, 0, type);
        } catch (Failure refused) {
            return 0;
        }
    }
}
