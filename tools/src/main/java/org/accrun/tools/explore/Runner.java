package org.accrun.tools.explore;

/** Runs the session's program in this JVM. */
public interface Runner {
    /** The status of a run that {@link #interrupt} has ended. */
    int INTERRUPTED = 130;

    /** Returns the exit status. */
    int run(String device, Attachment attachment);

    /** Ends the run that is under way, if there is one. Any thread may call it. */
    void interrupt();
}
