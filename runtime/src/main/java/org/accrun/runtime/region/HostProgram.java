package org.accrun.runtime.region;

import java.lang.foreign.ValueLayout;
import org.accrun.runtime.data.Declarations;
import org.accrun.runtime.data.Pace;
import org.accrun.runtime.memory.Allocation;
import org.accrun.runtime.memory.Allocations;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.LocalVariables;
import org.accrun.runtime.memory.ReadablePages;
import org.accrun.runtime.report.Messages;
import org.jspecify.annotations.Nullable;

/** What the runtime knows of the running program, whichever thread asks. */
public final class HostProgram implements AutoCloseable {
    private final Allocations allocations;
    private final LocalVariables locals = new LocalVariables();
    private final ReadablePages pages = new ReadablePages();
    private final Messages messages;
    private final Declarations declarations;
    private volatile long[] symbols = new long[0];
    private final Pace pace;
    private volatile boolean takesSurrogates;
    private volatile boolean binds;

    public HostProgram(Messages messages, Declarations declarations, Allocations allocations, Pace pace) {
        this.allocations = allocations;
        this.pace = pace;
        this.messages = messages;
        this.declarations = declarations;
    }

    /** Takes the tables that {@code __accrun_register} is given: addresses, and pairs of an address and a size. */
    public void register(long symbolTable, long symbolCount, long globalTable, long globalCount) {
        symbols = symbolCount == 0
                ? new long[0]
                : HostMemory.at(symbolTable, 8 * symbolCount).toArray(ValueLayout.JAVA_LONG_UNALIGNED);
        for (long i = 0; i < globalCount; i++) {
            allocations.add(
                    HostMemory.word(globalTable + 16 * i),
                    HostMemory.word(globalTable + 16 * i + 8),
                    Allocation.Kind.GLOBAL);
        }
    }

    /** Takes what {@code __accrun_watch} is given, which a program of format 1 never calls. */
    public void describe(long switches, boolean hasBindings) {
        allocations.watch().enable(switches);
        takesSurrogates = true;
        pace.callsCatchUp();
        binds = hasBindings;
    }

    /** Whether a region on the host asks where its variables are. */
    boolean takesSurrogates() {
        return takesSurrogates;
    }

    /** Whether some routine has a stand-in on the device. */
    public boolean binds() {
        return binds;
    }

    /** Of a constant that only regions use, nothing else tells. */
    void noteConstant(Extent extent) {
        if (!(allocations.at(extent.start()) instanceof Allocation known && known.kind() == Allocation.Kind.CONSTANT)) {
            allocations.add(extent.start(), extent.bytes(), Allocation.Kind.CONSTANT);
        }
    }

    public Allocations allocations() {
        return allocations;
    }

    public Pace pace() {
        return pace;
    }

    public LocalVariables locals() {
        return locals;
    }

    /** The heap block, global or local variable that holds the address. */
    @Nullable
    Extent storageOf(long address) {
        Extent allocation = allocations.containing(address);
        return allocation == null ? locals.containing(address) : allocation;
    }

    public long symbol(int index) {
        return symbols[index];
    }

    public ReadablePages pages() {
        return pages;
    }

    Messages messages() {
        return messages;
    }

    Declarations declarations() {
        return declarations;
    }

    @Override
    public void close() {
        pages.close();
    }
}
