package org.accrun.runtime.launch;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.lower.Messages;

/** Passes on what a kernel printed, and stops the program if it reached a trap. */
final class MessageReader {
    private static final long HEADER_BYTES = (long) Messages.HEADER_WORDS * Long.BYTES;

    private final Messages messages;
    private final Position position;
    private final MemorySegment header = Arena.ofAuto().allocate(HEADER_BYTES, Long.BYTES);

    MessageReader(Messages messages, Position position) {
        this.messages = messages;
        this.position = position;
    }

    /** Returns the buffer for one launch, or 0 if the kernel needs none. */
    long prepare(Launch launch) {
        if (messages.isEmpty()) {
            return 0;
        }
        long buffer = launch.scratch(
                HEADER_BYTES + (messages.prints().isEmpty() ? 0 : (long) Messages.CAPACITY_WORDS * Long.BYTES));
        launch.queue().zero(buffer, HEADER_BYTES);
        return buffer;
    }

    void deliver(long buffer, Launch launch) {
        if (buffer == 0) {
            return;
        }
        launch.fetch(header, buffer, HEADER_BYTES);
        long asked = header.getAtIndex(ValueLayout.JAVA_LONG, 1);
        if (asked > 0) {
            print(buffer + HEADER_BYTES, (int) Math.min(asked, Messages.CAPACITY_WORDS), launch);
        }
        int trap = (int) header.getAtIndex(ValueLayout.JAVA_LONG, 0);
        if (trap > 0) {
            Stmt.Trap reached = messages.traps().get(trap - 1);
            throw Failure.program(reached.position().inUserCode(), reached.message());
        }
        if (asked > Messages.CAPACITY_WORDS) {
            throw Failure.program(
                    position,
                    "this loop printed more than the " + Messages.CAPACITY_WORDS
                            + " values that one launch has room for; print less, or print from the host");
        }
    }

    private void print(long address, int count, Launch launch) {
        long[] words;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment copy = arena.allocate(ValueLayout.JAVA_LONG, count);
            launch.fetch(copy, address, copy.byteSize());
            words = copy.toArray(ValueLayout.JAVA_LONG);
        }
        int at = 0;
        while (at < count) {
            Stmt.Print print = messages.prints().get((int) words[at]);
            int end = at + 1 + print.arguments().size();
            if (end <= count) {
                launch.print(
                        print.format(),
                        print.arguments().stream().map(Expr::type).toList(),
                        Arrays.copyOfRange(words, at + 1, end));
            }
            at = end;
        }
    }
}
