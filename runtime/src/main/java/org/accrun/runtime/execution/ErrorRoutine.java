package org.accrun.runtime.execution;

import java.util.concurrent.atomic.AtomicLong;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.memory.Libc;
import org.accrun.runtime.report.Messages;

/** The function that {@code acc_set_error_routine} has named, which is called once. */
final class ErrorRoutine {
    private final AtomicLong function = new AtomicLong();

    long set(long address) {
        function.set(address);
        return 0;
    }

    /** The user is told first, since the function may end the process. */
    void tell(Failure failure, Messages messages) {
        long address = function.getAndSet(0);
        if (address != 0) {
            failure.diagnostics().forEach(messages::tell);
            Libc.callWithText(address, String.valueOf(failure.getMessage()));
        }
    }
}
