package org.accrun.runtime.region;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.ReadablePages;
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
            return loadFromHost(address, type);
        }
        Mapping copy = shared ? resolver.copyAt(address, context) : null;
        if (copy != null && !copy.mirrorsHost(address, address + type.bytes())) {
            return load(copy, address, type, context);
        }
        if (shared) {
            settle(address, type, context);
        }
        context.memory().residency().beforeHost(HostAccess.READ, address, address + type.bytes());
        return HostMemory.load(address, type);
    }

    void writeVariable(long address, Type type, long bits, RegionContext context) {
        if (context.clauses().passing().containing(address) != null) {
            context.clauses().require(context);
        }
        settle(address, type, context);
        // A pointer into a cached copy would not outlast the region, so it becomes the host's.
        long value = type == Type.PTR ? resolver.hostAddress(bits, context) : bits;
        if (type == Type.PTR && context.memory().present().device().containing(value) instanceof Mapping target) {
            target.fix();
        }

        if (resolver.copyAt(address, context) instanceof Mapping mapping) {
            context.memory().transfers().store(mapping, address, type, value, context.queue());
        } else {
            context.memory().residency().beforeHost(HostAccess.WRITE, address, address + type.bytes());
            HostMemory.store(address, type, value);
        }
    }

    private long loadFromHost(long address, Type type) {
        program.allocations().watch().before(HostAccess.READ, address, address + type.bytes());
        return HostMemory.load(address, type);
    }

    long read(long given, Type type, @Nullable RegionContext context) {
        if (context == null) {
            return isReadable(given, type) ? loadFromHost(given, type) : 0;
        }
        long address = resolver.hostAddress(given, context);
        resolver.checkAliases(address, address + type.bytes(), false, context);
        Mapping copy = resolver.copyAt(address, context);
        if (copy != null && !copy.mirrorsHost(address, address + type.bytes())) {
            return load(copy, address, type, context);
        }
        if (copy == null && resolver.atDeviceAddress(address, context) instanceof Mapping own) {
            return load(own, address - own.shift(), type, context);
        }
        settle(address, type, context);
        if (!isReadable(address, type)) {
            return readForeign(address, type, context);
        }
        context.memory().residency().beforeHost(HostAccess.READ, address, address + type.bytes());
        return HostMemory.load(address, type);
    }

    private static long load(Mapping copy, long address, Type type, RegionContext context) {
        return context.memory().transfers().load(copy, address, type, context.queue());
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
                && variables.storageOf(address) == null
                && !program.pages().isReadable(address)) {
            return false;
        }
        readablePage = page;
        return true;
    }

    /** Memory that a CUDA library allocated is in no table. The read may be speculative, so an address that the driver refuses gives 0. */
    private static long readForeign(long address, Type type, RegionContext context) {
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
