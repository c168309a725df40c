package org.accrun.runtime.launch;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Set;
import java.util.function.ObjDoubleConsumer;
import org.accrun.compiler.LoopVerdict;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.interpret.Loads;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.runtime.data.Mailbox;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.device.PendingKernel;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.report.SampledTime;
import org.accrun.runtime.stream.HoldingQueue;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a compute construct, after its data clauses have been carried out: the data environment as the
 * region's code sees it. A variable is named by its index in {@link org.accrun.compiler.RegionFacts#variables()}.
 *
 * <p>The sequential part of a region computes with the addresses that the program has, host and device ones alike.
 * They are translated when a kernel is launched, by which time it is known what the kernel touches.
 */
public interface Launch extends Planning, Loads {
    /** The queue that the region's work goes to. The caller waits for it unless the construct is asynchronous. */
    DeviceQueue queue();

    /** The same queue, if a kernel may be held in it and fused with the next. */
    default @Nullable HoldingQueue holdingQueue() {
        return null;
    }

    /** The value of {@code num_gangs} in dimension 1, 2 or 3, or 0 without one. */
    int gangs(int dimension);

    /** The host address of the variable, or its value if it is passed as one. */
    long address(int variable);

    /** The host address of the program's symbol with this index. */
    long symbolAddress(int symbol);

    /** Whether the program sees what the region assigns to a scalar or pointer: false if it is firstprivate or private. */
    boolean isShared(int variable);

    /** The value that part of a scalar or pointer starts with: the device's copy if it is shared and present, else the host's. */
    long readVariable(int variable, long offset, Type type);

    /** Leaves the final value of part of a shared scalar or pointer where {@link #readVariable} found it. */
    void writeVariable(int variable, long offset, Type type, long bits);

    /** Whether the variable is, or points to, one of the {@link #privateSections}. */
    boolean hasPrivateStorage(int variable);

    /** The host address of an array that the region declares outside its kernels. Outside {@code kernels}, it is a private section. */
    long local(String name, long bytes);

    /**
     * What a kernel would load at a host or device address: the device's copy where there is one, else host memory, and
     * 0 where the address cannot be read. Only the first read after the device's copy may have changed waits for the queue.
     */
    @Override
    long read(long address, Type type);

    /** Whether one of a kernel's pointers leads to an object whose members lie apart on the device. */
    default boolean isScattered(List<PointerUse> uses, int which) {
        return false;
    }

    /**
     * Finds the device memory for each pointer of one kernel, and fills in the answers. Data that is not present is
     * mapped until the region ends, or refused, as OpenACC's implicit rules say; so are firstprivate variables and
     * sections, whose device copy is never copied back. Answers hold until the next call.
     */
    void resolve(List<PointerUse> uses);

    /** Changes whenever a pointer that the last resolved kernel loads may have changed; -1 if that cannot be told. */
    default long linkage() {
        return -1;
    }

    /** Notes that the kernel whose pointers were resolved last is about to be queued. */
    default void starting() {}

    /** Notes that it has been, or on a device that works at once, that it has run. */
    default void started() {}

    /** The shared scalars and pointers that a pointer may lead to, so that they must stay in memory. */
    default Set<Integer> aliased() {
        return Set.of();
    }

    /** The device addresses of the allocation or variable that holds a device address, as far as it is on the device. */
    default @Nullable Extent storageAt(long deviceAddress) {
        return null;
    }

    /** The names by which a {@code device_type} clause may mean the device; none before there is one. */
    default List<String> deviceNames() {
        return List.of();
    }

    /** Device memory that lasts until the region's queued work is done. */
    long scratch(long bytes);

    /** The device's mailbox, with room for so many bytes of records and of results. */
    Mailbox mailbox(long recordBytes, long resultBytes);

    /** Waits for the results that were posted last. */
    default void receive(Mailbox mailbox, long bytes) {
        finish();
    }

    /** Where the kernels that are queued next begin, if anyone wants their time and it is their turn. */
    default DeviceQueue.@Nullable Event beginKernels(SampledTime time, double scale) {
        return null;
    }

    /** Counts the time of the kernels that were queued since {@link #beginKernels}. */
    default void endKernels(DeviceQueue.Event begin, SampledTime time) {}

    /** Waits for the queued work. */
    void finish();

    /** Copies device memory that the queued work has written to the host, waiting for that work. */
    void fetch(MemorySegment into, long deviceAddress, long bytes);

    /** Records how a loop ran. */
    void verdict(LoopVerdict verdict);

    /** Where the route and the seconds of each of this region's compilations are counted, at any time. */
    default ObjDoubleConsumer<String> compilations() {
        return (_, _) -> {};
    }

    /** Compiles a kernel that has done the {@linkplain Device#hotWork work} to deserve it. */
    default CompiledKernel compileHot(Kernel kernel) {
        return device().compileHot(kernel);
    }

    /** Holds the queue's later work back until the kernel is compiled. */
    default void await(PendingKernel kernel) {
        kernel.get();
    }

    /** Notes that the kernels of a nest are about to start, for {@code scale} times the iterations that were analysed. */
    void scheduled(Parallelism parallelism, Schedule schedule, double scale);

    /** Tells the user, once for each distinct message. */
    void tell(Diagnostic diagnostic);

    /** Writes what a kernel printed with a {@code printf} format to the program's standard output. */
    void print(String format, List<Type> types, long[] arguments);

    /**
     * Storage of which each gang has its own copy.
     *
     * @param pointer the address through which the region reaches it: the array's, or the value of the pointer
     * @param start the offset of its first byte from {@code pointer}
     */
    record PrivateSection(long pointer, long start, long bytes) {}
}
