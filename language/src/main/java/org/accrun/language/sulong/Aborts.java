package org.accrun.language.sulong;

import com.oracle.truffle.api.exception.AbstractTruffleException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.execution.EntryPoint;

/** {@code abort}, a failed {@code assert}, and {@code fork}. Sulong's own would exit without a word of where the program was. */
final class Aborts {
    static final List<EntryPoint> ENTRY_POINTS = List.of(
            new EntryPoint("abort", "v", (_, _, _, _, _, _) -> {
                throw new Aborted("the program aborted");
            }),
            new EntryPoint("fork", "i", (_, _, _, _, _, _) -> {
                throw Failure.program(Position.UNKNOWN, "'fork' is not supported; use system, popen or posix_spawn");
            }),
            new EntryPoint("__assert_fail", "vp", (condition, _, _, _, _, _) -> {
                throw new Aborted("assertion failed: " + text(condition));
            }));

    private Aborts() {}

    @SuppressWarnings("restricted")
    private static String text(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE).getString(0);
    }

    static final class Aborted extends AbstractTruffleException {
        private static final long serialVersionUID = 1;

        Aborted(String message) {
            super(message);
        }
    }
}
