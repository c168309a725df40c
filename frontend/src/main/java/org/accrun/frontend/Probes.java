package org.accrun.frontend;

/** What host code is made to tell a tool. A program with probes runs only under that tool, so it stays in the cache. */
public enum Probes {
    NONE,
    /** See {@link org.accrun.frontend.host.ReportedAccesses}. */
    ACCESSES,
    /** See {@link org.accrun.frontend.host.MarkedLoops}. */
    LOOPS
}
