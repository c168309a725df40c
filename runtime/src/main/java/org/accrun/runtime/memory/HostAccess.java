package org.accrun.runtime.memory;

/** What the host is about to do with some memory. Host code passes 0, 1 or 2 for these. */
public enum HostAccess {
    READ,

    /** It may read and write any part. */
    WRITE,

    /** It writes all and reads nothing. */
    OVERWRITE;

    public static HostAccess numbered(int number) {
        return number == 0 ? READ : number == 1 ? WRITE : OVERWRITE;
    }
}
