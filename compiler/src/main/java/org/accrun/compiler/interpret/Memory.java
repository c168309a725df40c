package org.accrun.compiler.interpret;

import org.accrun.compiler.ir.Access;

/** What interpreted code reads and writes, from one thread at a time. To observe accesses, wrap one of these in another. */
public interface Memory {
    /** Reads 1, 2, 4 or 8 bytes, little-endian, into the low bits of the result. */
    long load(long address, int bytes, Access access);

    void store(long address, int bytes, long bits, Access access);

    /** Returns an address that is a multiple of 16. */
    long allocate(long bytes);

    void free(long address);
}
