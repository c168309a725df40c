package org.accrun.language;

import com.oracle.truffle.api.exception.AbstractTruffleException;
import com.oracle.truffle.api.interop.ExceptionType;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import java.util.stream.Collectors;
import org.accrun.compiler.diagnostic.Diagnostic;

/** Tells the embedder that the program ended before {@code main} returned. Its messages have already been shown. */
@ExportLibrary(InteropLibrary.class)
final class ProgramExit extends AbstractTruffleException {
    private static final long serialVersionUID = 1;

    private final int status;

    ProgramExit(Stop stop) {
        super(stop.diagnostics().stream().map(Diagnostic::toString).collect(Collectors.joining("\n")));
        this.status = stop.status();
    }

    @ExportMessage
    ExceptionType getExceptionType() {
        return ExceptionType.EXIT;
    }

    @ExportMessage
    int getExceptionExitStatus() {
        return status;
    }
}
