package org.accrun.language;

import com.oracle.truffle.api.exception.AbstractTruffleException;
import com.oracle.truffle.api.interop.ExceptionType;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.UnsupportedMessageException;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.language.calls.Calls;
import org.accrun.language.sulong.access.CallSites;
import org.accrun.runtime.AccRuntime;
import org.accrun.tools.run.Stop;

/** What a failure means when Java has called the program. Only {@code exit} ends the program, having run its destructors. */
final class CallFailures implements Calls.Outcomes {
    private final Run run;
    private final AccRuntime runtime;

    CallFailures(Run run, AccRuntime runtime) {
        this.run = run;
        this.runtime = runtime;
    }

    @Override
    public void requireRunning() {
        if (run.ending() instanceof Stop stop) {
            throw new ProgramException(ExceptionType.RUNTIME_ERROR, stop.afterwards());
        }
    }

    @Override
    public RuntimeException failed(Throwable thrown, Position function) {
        if (isInterruption(thrown)) {
            return (RuntimeException) thrown;
        }
        Stop stop = run.explain(thrown).at(function);
        if (stop.diagnostics().isEmpty()) {
            run.end(stop);
            return new ProgramException(ExceptionType.EXIT, Stop.exitFromCall(stop.status(), CallSites.of(thrown)));
        }
        runtime.record(stop.diagnostics());
        return new ProgramException(ExceptionType.RUNTIME_ERROR, stop);
    }

    private static boolean isInterruption(Throwable thrown) {
        try {
            return thrown instanceof AbstractTruffleException
                    && InteropLibrary.getUncached().getExceptionType(thrown) == ExceptionType.INTERRUPT;
        } catch (UnsupportedMessageException e) {
            throw new IllegalStateException(e);
        }
    }
}
