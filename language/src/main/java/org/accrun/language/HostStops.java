package org.accrun.language;

import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.language.sulong.HostFault;
import org.accrun.language.sulong.access.CallSites;
import org.accrun.tools.run.Stop;

/** Puts what has come out of Sulong into the user's terms. */
final class HostStops {
    private HostStops() {}

    static Stop of(Throwable thrown) {
        // Sulong wraps what is thrown while a native library calls back into the program.
        if (thrown instanceof AssertionError && thrown.getCause() != null) {
            return of(thrown.getCause());
        }
        Position position = CallSites.of(thrown);
        return switch (HostFault.of(thrown)) {
            case HostFault.Exit(int status) -> Stop.exit(status);
            case HostFault.Abort(String message) -> Stop.fault(Stop.SIGABRT, position, message);
            case HostFault.Unrunnable(String message) -> Stop.of(Failure.program(position, message), position);
            case HostFault.DivisionByZero() ->
                Stop.fault(Stop.SIGFPE, position, "integer division by zero in this function");
            case HostFault.StackOverflow() -> Stop.stackOverflow(position);
            case HostFault.BadAccess(String what) -> Stop.fault(Stop.SIGSEGV, position, what);
            case HostFault.Foreign() -> Stop.of(thrown, position);
        };
    }
}
