package org.accrun.tests.fuzz.programs;

/**
 * A C++ expression that gives a pointer, and where that points now.
 *
 * @param allocation an index into the machine's allocations
 * @param holder the structure that a {@link Storage#SLOT} lies in, and otherwise empty
 */
record Variable(String name, Storage storage, int allocation, int offset, String holder) {
    enum Storage {
        /** Like {@link #NEW}, it has a spare word at its end. */
        MALLOC,
        NEW,
        VECTOR,
        /** A local or global array. */
        ARRAY,
        /** The address of a local or global scalar. */
        SCALAR,
        POINTER,
        /** A pointer inside a structure. */
        SLOT,
        TABLE,
        JOB,
        LIST,
        VECTORS;

        boolean ownsData() {
            return compareTo(POINTER) < 0;
        }

        boolean reachesData() {
            return compareTo(TABLE) < 0;
        }
    }

    Variable pointingTo(int newAllocation, int newOffset) {
        return new Variable(name, storage, newAllocation, newOffset, holder);
    }
}
