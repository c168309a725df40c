package org.accrun.tools.explore;

/** Where a session writes. */
public interface Console {
    void print(String text);

    /** Shows what long work is at, until the next call of either method. */
    void progress(String text);
}
