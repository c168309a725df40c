package org.accrun.language;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.interop.ArityException;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.TruffleObject;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;

/** What evaluating a source gives. The arguments of its {@code main} are the context's, for the language {@code llvm}. */
@ExportLibrary(InteropLibrary.class)
final class LoadedProgram implements TruffleObject {
    private final Run run;

    LoadedProgram(Run run) {
        this.run = run;
    }

    @ExportMessage
    boolean isExecutable() {
        return true;
    }

    @ExportMessage
    @TruffleBoundary
    Object execute(Object[] arguments) throws ArityException {
        if (arguments.length != 0) {
            throw ArityException.create(0, 0, arguments.length);
        }
        return run.main();
    }
}
