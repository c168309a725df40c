package org.accrun.runtime.memory;

import java.util.HashMap;
import java.util.Map;
import org.accrun.compiler.ir.Type;

/**
 * MPI's receives that are under way. MPI may write to such a buffer at any time, so its allocation is not watched until the program
 * waits for the request. One that ends in another way, as by {@code MPI_Test}, counts until MPI gives its handle out again.
 */
public final class Receives {
    private static final int FORTRAN_HANDLE_BYTES = 4;

    private final Allocations allocations;
    private final HostWatch watch;
    private final Map<Long, Allocation> byHandle = new HashMap<>();

    /** A handle of C's is a number in MPICH and a pointer in Open MPI. This is 0 until C has begun a receive. */
    private int handleBytesInC;

    Receives(Allocations allocations, HostWatch watch) {
        this.allocations = allocations;
        this.watch = watch;
    }

    /** Comes after {@code MPI_Irecv}. {@code handleBytes} is 0 for Fortran. */
    public void begun(long buffer, long request, int handleBytes) {
        Allocation allocation = allocations.at(buffer);
        synchronized (this) {
            handleBytesInC = Math.max(handleBytesInC, handleBytes);
            long handle = handle(request, handleBytes == 0 ? FORTRAN_HANDLE_BYTES : handleBytes);
            end(handle);
            if (allocation == null) {
                return;
            }
            byHandle.put(handle, allocation);
            allocation.receives.incrementAndGet();
        }
        watch.before(HostAccess.WRITE, buffer);
    }

    /** Comes before a wait for all of these requests. Fortran may pass their number by reference, as {@code countAt}. */
    public synchronized void awaited(long requests, int count, long countAt, boolean fortran) {
        int bytes = fortran ? FORTRAN_HANDLE_BYTES : handleBytesInC;
        long all = countAt == 0 ? count : (int) HostMemory.load(countAt, Type.I32);
        for (long i = 0; i < all && bytes > 0 && !byHandle.isEmpty(); i++) {
            end(handle(requests + i * bytes, bytes));
        }
    }

    private void end(long handle) {
        if (byHandle.remove(handle) instanceof Allocation allocation) {
            allocation.receives.decrementAndGet();
        }
    }

    private static long handle(long address, int bytes) {
        return HostMemory.load(address, Type.integer(bytes));
    }
}
