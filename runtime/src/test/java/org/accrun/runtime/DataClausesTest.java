package org.accrun.runtime;

import static org.accrun.runtime.ScriptedProgram.adding;
import static org.accrun.runtime.ScriptedProgram.section;
import static org.accrun.runtime.ScriptedProgram.variable;
import static org.accrun.runtime.ScriptedProgram.words;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Set;
import java.util.stream.LongStream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.memory.HostMemory;
import org.junit.jupiter.api.Test;

class DataClausesTest {
    private final ScriptedProgram program = new ScriptedProgram();
    private final long a = program.heap(1, 2, 3, 4);
    private final long holder = program.local(a);

    @Test
    void dataComesBackOnlyWhenBothCountsReachZero() {
        program.directive("enter_data 1 1 a.c; copyin 9 7 a", section(holder, 0, 4));
        long data = program.begin("data 2 1 a.c; copy 9 7 a", section(holder, 0, 4));
        program.compute("parallel 3 1 a.c", adding(a, 0, 4, 10));
        program.directive("exit_data 4 1 a.c; copyout 9 7 a", section(holder, 0, 4));
        assertArrayEquals(new long[] {1, 2, 3, 4}, words(a, 4));
        program.end(data);
        assertArrayEquals(new long[] {11, 12, 13, 14}, words(a, 4));
        assertEquals(0, program.call("acc_is_present", a, 8));
    }

    @Test
    void clausesOfOneDirectiveActTogether() {
        program.compute(
                "parallel 3 1 a.c; copyout 9 7 a; copyin 19 7 a",
                adding(a, 0, 4, 10),
                section(holder, 1, 2),
                section(holder, 0, 4));
        assertArrayEquals(new long[] {1, 12, 13, 4}, words(a, 4));
    }

    @Test
    void aLargeBlockThatKeepsBeingCopiedIsPinnedUntilItIsFreed() {
        int count = 1 << 18;
        long large = program.heap(new long[count]);
        long[] whole = section(program.local(large), 0, count);
        program.end(program.begin("data 2 1 a.c; copy 9 7 a", whole));
        assertEquals(Set.of(), program.opened.getFirst().pinned);
        program.end(program.begin("data 2 1 a.c; copy 9 7 a", whole));
        assertEquals(Set.of(large), program.opened.getFirst().pinned);
        program.call("__accrun_freed", large);
        assertEquals(Set.of(), program.opened.getFirst().pinned);
    }

    @Test
    void partlyPresentDataShowsBothSections() {
        program.directive("enter_data 6 1 a.c; copyin 9 7 a", section(holder, 0, 2));
        Failure failure =
                assertThrows(Failure.class, () -> program.begin("data 7 1 a.c; copy 12 7 a", section(holder, 1, 3)));
        assertEquals("""
                a.c:7:12: error: a[1:3] is only partly present: a[0:2] is on the device
                a.c:6:9: note: a[0:2] was mapped here; map a[0:4] here, or remove it before the other is mapped""", failure.getMessage());
    }

    @Test
    void sectionWithGapsLeavesTheGapsAlone() {
        long grid = program.local(1, 2, 3, 4, 5, 6);
        long data = program.begin(
                "data 1 1 a.c; copyout,zero 9 11 grid", new long[] {grid, 48, 0, 0, 2, 24, 0, 1, 2, 8, 0});
        program.end(data);
        assertArrayEquals(new long[] {1, 0, 0, 4, 0, 0}, words(grid, 6));
    }

    @Test
    void attachedPointerSurvivesUpdatesAndCountsItsAttachments() {
        long struct = program.local(4, a);
        program.directive(
                "enter_data 1 1 a.c; copyin 9 7 s.a; copyin 19 3 s", section(struct + 8, 0, 4), variable(struct, 16));
        program.call("acc_attach", struct + 8);
        program.directive(
                "update 2 1 a.c; update_device 9 3 s; update_self 19 3 s", variable(struct, 16), variable(struct, 16));
        assertEquals(a, HostMemory.word(struct + 8));
        program.call("acc_detach", struct + 8);
        assertEquals(program.call("acc_deviceptr", a), onDevice(struct + 8));
        program.call("acc_detach", struct + 8);
        assertEquals(a, onDevice(struct + 8));
    }

    @Test
    void rowsOfAMatrixAreAttachedInOneCopy() {
        long[] rows = LongStream.range(0, 100).map(i -> program.heap(i, i)).toArray();
        long table = program.heap(rows);
        long data = program.begin(
                "data 1 1 a.c; create 9 11 m", new long[] {program.local(table), 8, 1, 0, 100, 8, 1, 0, 2, 8, 0});
        assertEquals(2, program.opened.getFirst().copies);
        assertEquals(program.call("acc_deviceptr", rows[99]), onDevice(table + 8 * 99));
        program.end(data);
        assertArrayEquals(rows, words(table, 100));
    }

    @Test
    void copyClauseInALoopAllocatesOnce() {
        long large = program.local(program.heap(new long[20_000]));
        for (int i = 0; i < 50; i++) {
            program.end(program.begin(
                    "data 1 1 a.c; copy 9 7 a; async 20 1", section(large, 0, 20_000), new long[] {i % 2}));
        }
        assertEquals(2, program.opened.getFirst().allocations);
    }

    @Test
    void exhaustionComesOnlyAfterThePoolIsTrimmed() {
        long words = ScriptedProgram.MEMORY / 8;
        program.end(program.begin("data 1 1 a.c; create 9 7 a", section(holder, 0, words / 2)));
        program.end(program.begin("data 2 1 a.c; create 9 7 a", section(holder, 0, words - 1)));
        Failure failure = assertThrows(
                Failure.class, () -> program.begin("data 3 1 a.c; create 9 7 a", section(holder, 0, 2 * words)));
        assertEquals(Failure.Kind.MACHINE, failure.kind());
        assertTrue(
                failure.getMessage()
                        .startsWith(
                                "a.c:3:9: error: out of device memory: a[0:16777216] needs 128.0 MiB, but the program already holds 0 bytes of the 64.0 MiB"),
                failure.getMessage());
    }

    @Test
    void queuesRunInTheOrderThatWaitsGiveThem() {
        program.directive("enter_data 1 1 a.c; copyin 9 7 a; async 20 1", section(holder, 0, 4), new long[] {1});
        program.compute("parallel 2 1 a.c; wait 9 1; async 20 1", adding(a, 0, 4, 10), new long[] {1}, new long[] {2});
        program.call("acc_update_self_async", a, 32, 2);
        assertEquals(0, program.call("acc_async_test", 2));
        assertEquals(1, HostMemory.word(a));
        program.call("acc_wait", 2);
        assertEquals(11, HostMemory.word(a));
    }

    @Test
    void removalWaitsForTheWorkOfOtherQueues() {
        long data = program.begin("data 1 1 a.c; copy 9 7 a", section(holder, 0, 4));
        program.compute("parallel 2 1 a.c; async 20 1", adding(a, 0, 4, 10), new long[] {1});
        program.end(data);
        assertEquals(14, HostMemory.word(a + 24));
    }

    @Test
    void declarationOpensNoDeviceAndHoldsOnEach() {
        program.directive("declare 1 1 a.c; copyin 9 3 g", variable(a, 32));
        assertEquals(0, program.surveys);
        assertEquals(3, onDevice(a + 16));
        program.call("acc_set_device_num", 1, 6);
        assertEquals(3, onDevice(a + 16));
        assertEquals(2, program.opened.size());
    }

    @Test
    void manyMappingsAreFoundAndRemoved() {
        int count = 100_000;
        long array = program.heap(new long[count]);
        for (int i = 0; i < count; i++) {
            program.call("acc_create", array + 8L * i, 8);
        }
        for (int i = 0; i < count; i++) {
            assertEquals(array + 8L * i, program.call("acc_hostptr", program.call("acc_deviceptr", array + 8L * i)));
            program.call("acc_delete", array + 8L * i, 8);
        }
        assertEquals(0, program.call("acc_is_present", array, 8));
        assertTrue(program.opened.getFirst().allocations < 20);
    }

    private long onDevice(long address) {
        long value = program.local(0);
        program.call("acc_memcpy_from_device", value, program.call("acc_deviceptr", address), 8);
        return HostMemory.word(value);
    }
}
