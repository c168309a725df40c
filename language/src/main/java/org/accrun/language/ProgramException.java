package org.accrun.language;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.exception.AbstractTruffleException;
import com.oracle.truffle.api.interop.ExceptionType;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.UnsupportedMessageException;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import com.oracle.truffle.api.source.Source;
import com.oracle.truffle.api.source.SourceSection;
import java.util.stream.Collectors;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.run.Stop;

/** Carries a {@link Stop} to the embedder. Its type is {@code EXIT} when the program has ended with it. */
@ExportLibrary(InteropLibrary.class)
final class ProgramException extends AbstractTruffleException {
    private static final long serialVersionUID = 1;

    private final ExceptionType type;
    private final int status;
    private final transient Position position;

    ProgramException(ExceptionType type, Stop stop) {
        super(stop.diagnostics().stream().map(Diagnostic::toString).collect(Collectors.joining("\n")));
        this.type = type;
        this.status = stop.status();
        this.position = stop.diagnostics().isEmpty()
                ? Position.UNKNOWN
                : stop.diagnostics().getFirst().position();
    }

    @ExportMessage
    ExceptionType getExceptionType() {
        return type;
    }

    @ExportMessage
    int getExceptionExitStatus() throws UnsupportedMessageException {
        if (type != ExceptionType.EXIT) {
            throw UnsupportedMessageException.create();
        }
        return status;
    }

    @ExportMessage
    boolean hasSourceLocation() {
        return position.line() > 0;
    }

    @ExportMessage(name = "getSourceLocation")
    @TruffleBoundary
    SourceSection location() throws UnsupportedMessageException {
        if (!hasSourceLocation()) {
            throw UnsupportedMessageException.create();
        }
        int column = Math.max(1, position.column());
        return Source.newBuilder("openacc", "", position.file())
                .content(Source.CONTENT_NONE)
                .build()
                .createSection(position.line(), column, position.line(), column);
    }
}
