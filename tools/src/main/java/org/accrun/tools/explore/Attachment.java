package org.accrun.tools.explore;

import org.accrun.frontend.ProgramFile;
import org.accrun.runtime.AccRuntime;

/** What a session asks of one run. It reaches the language as the polyglot binding {@link #BINDING}. */
public interface Attachment {
    String BINDING = "accrun.attachment";

    /** Called on the program's main thread, before it is loaded. */
    void attach(AccRuntime runtime, ProgramFile file);
}
