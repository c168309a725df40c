package org.accrun.runtime;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class HostThreadsTest {
    private final ScriptedProgram program = new ScriptedProgram();

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD) // A held device shows as a deadlock.
    void otherThreadsUseTheDeviceWhileOneWaits() {
        CompletableFuture<Boolean> running = new CompletableFuture<>();
        CompletableFuture<Boolean> mayEnd = new CompletableFuture<>();
        FakeDevice.Script slow = new FakeDevice.Script(_ -> {
            running.complete(true);
            mayEnd.join();
        });
        program.compute(
                "parallel 1 1 a.c; async 0 1", launch -> launch.queue().launch(slow, 1, new long[0]), new long[] {1});
        CompletableFuture<Long> waiting = CompletableFuture.supplyAsync(
                () -> program.call("acc_wait", 1),
                task -> Thread.ofPlatform().daemon().start(task));
        running.join();

        long a = program.heap(1, 2);
        program.compute(
                "parallel 2 1 a.c; copy 0 7 a",
                ScriptedProgram.adding(a, 0, 2, 10),
                ScriptedProgram.section(program.local(a), 0, 2));
        assertArrayEquals(new long[] {11, 12}, ScriptedProgram.words(a, 2));
        assertEquals(0, program.call("acc_async_test", 1));

        mayEnd.complete(true);
        waiting.join();
        assertEquals(1, program.call("acc_async_test", 1));
    }
}
