package org.accrun.runtime.data;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.memory.Allocations;
import org.jspecify.annotations.Nullable;

/** One device as the program sees it, opened when it is first needed. Its monitor guards all that it leads to. */
public final class DataEnvironment {
    private final DeviceInfo info;
    private final List<String> names;
    private final Supplier<Device> opener;
    private final Declarations declarations;
    private final Allocations allocations;
    private final boolean eager;
    private final Pace pace;
    private final Object connecting = new Object();
    private final @Nullable Listener observer;
    private final ProgramMemory programMemory = new ProgramMemory(this);
    private volatile @Nullable DeviceMemory memory;
    private int declared;

    /** The observer has heard of the opening. That waits for the program's first use, whichever thread has connected. */
    private boolean announced;

    /** {@code names} are those by which a {@code device_type} clause may name the device. With {@code eager}, it copies all data at once. */
    public DataEnvironment(
            DeviceInfo info,
            List<String> names,
            Supplier<Device> opener,
            Declarations declarations,
            Allocations allocations,
            boolean eager,
            Pace pace,
            @Nullable Listener observer) {
        this.eager = eager;
        this.pace = pace;
        this.allocations = allocations;
        this.observer = observer;
        this.info = info;
        this.names = names;
        this.opener = opener;
        this.declarations = declarations;
    }

    public DeviceInfo info() {
        return info;
    }

    public List<String> names() {
        return names;
    }

    /** Whether the device uses the host's memory. It then has no present table, and all its work is done at once. */
    public boolean isShared() {
        return info.sharedMemory();
    }

    public Allocations allocations() {
        return allocations;
    }

    /**
     * Carries out the data clauses or the like of a directive, with the device open and held. The thread runs no host code
     * meanwhile.
     */
    public void perform(int async, BiConsumer<DeviceMemory, ActivityQueue> action) {
        allocations.watch().pause();
        try {
            synchronized (this) {
                DeviceMemory opened = open();
                ActivityQueue queue = opened.queues().get(async);
                queue.launching(null, pace.isTimed() ? pace.waiting().data() : null);
                try {
                    action.accept(opened, queue);
                } finally {
                    opened.residency().settle(queue);
                    queue.launching(null, null);
                }
                opened.complete(queue);
            }
        } finally {
            allocations.watch().resume();
        }
    }

    public ProgramMemory programMemory() {
        return programMemory;
    }

    /** Opens the device, and gives it the variables that were declared at file scope. */
    public DeviceMemory open() {
        if (observer != null && !announced) {
            announced = true;
            observer.on(new Event.Opening(info));
            long start = System.nanoTime();
            observer.on(new Event.Opened(connect(), System.nanoTime() - start));
        }
        DeviceMemory memory = connect();
        while (!isShared() && declared < declarations.count()) {
            ActivityQueue queue = memory.queues().get(ActivityQueues.SYNCHRONOUS);
            new DataActions().declare(declarations.get(declared++), memory, queue);
            memory.residency().settle(queue);
            queue.finish();
        }
        return memory;
    }

    /** Opens the device, and leaves the declared variables for its first use. The caller need not hold the device. */
    public DeviceMemory connect() {
        DeviceMemory opened = memory;
        return opened != null ? opened : pace.opening(this::connectOnce);
    }

    private DeviceMemory connectOnce() {
        synchronized (connecting) {
            DeviceMemory opened = memory;
            if (opened == null) {
                opened = new DeviceMemory(opener.get(), allocations, this, eager, pace, observer);
                memory = opened;
            }
            return opened;
        }
    }

    public @Nullable DeviceMemory ifOpen() {
        return memory;
    }

    /** Whether the device has no data of its own and no work, so that running on the host cannot be told apart. */
    public boolean isVacant() {
        return memory == null
                || (memory.present().host().isEmpty()
                        && memory.allocated().isEmpty()
                        && !allocations.watch().isWatching()
                        && !memory.queues().isBusy());
    }

    /** Tells the observer, if there is one, that a queue or the host has waited for a queue. */
    public void noteWait(int awaited, int waiter) {
        DeviceMemory opened = memory;
        if (observer != null && opened != null) {
            observer.on(new Event.Wait(opened, awaited, waiter));
        }
    }

    /** Waits for the synchronous work that is still running. The caller need not hold the device, which may be opening. */
    public void catchUp() {
        if (memory instanceof DeviceMemory opened && opened.queues().ahead().isAny()) {
            synchronized (this) {
                opened.queues().ahead().catchUp();
            }
        }
    }

    public void finish() {
        if (memory != null) {
            memory.queues().finishAll();
        }
    }

    public void shutDown() {
        if (memory != null) {
            memory.clear();
            declared = 0;
        }
    }

    public void close() {
        programMemory.close();
        if (memory != null) {
            memory.close();
            memory = null;
        }
    }
}
