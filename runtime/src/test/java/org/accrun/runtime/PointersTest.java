package org.accrun.runtime;

import static org.accrun.runtime.ScriptedProgram.add;
import static org.accrun.runtime.ScriptedProgram.adding;
import static org.accrun.runtime.ScriptedProgram.section;
import static org.accrun.runtime.ScriptedProgram.unbounded;
import static org.accrun.runtime.ScriptedProgram.use;
import static org.accrun.runtime.ScriptedProgram.variable;
import static org.accrun.runtime.ScriptedProgram.words;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.Shape;
import org.accrun.compiler.analysis.Shapes;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.ir.text.IrParser;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.HostMemory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PointersTest {
    private final ScriptedProgram program = new ScriptedProgram();
    private final long a = program.heap(1, 2, 3, 4);
    private final long holder = program.local(a);

    @Test
    void accessPastTheSectionStopsTheRun() {
        Failure failure = assertThrows(
                Failure.class,
                () -> program.compute("parallel 9 1 a.c; copy 34 7 a", adding(a, 0, 4, 1), section(holder, 0, 3)));
        assertEquals("""
                a.c:20:5: error: a[3] is accessed here, but only a[0:3] is on the device
                a.c:9:34: note: mapped here; did you mean a[0:4]?""", failure.getMessage());
    }

    @Test
    void boundsThatAreOnlyPossibleDoNot() {
        PointerUse guarded = use("a", a, -1, 6);
        guarded.certainHigh = guarded.certainLow;
        program.compute(
                "parallel 9 1 a.c; copy 34 7 a", launch -> add(launch, guarded, 1, 2, 10), section(holder, 1, 2));
        assertArrayEquals(new long[] {1, 12, 13, 4}, words(a, 4));
    }

    @Test
    void unboundedPointerFindsTheSectionMadeThroughIt() {
        long data = program.begin("data 1 1 a.c; copy 9 7 a", section(holder, 2, 2));
        program.compute("parallel 2 1 a.c", launch -> add(launch, unbounded("a", a), 2, 2, 10));
        program.end(data);
        assertArrayEquals(new long[] {1, 2, 13, 14}, words(a, 4));
        assertEquals(List.of(), program.messages);
    }

    @Test
    void laterKernelMayNeedALargerCopy() {
        program.compute(
                "parallel 2 1 a.c", adding(a, 1, 1, 10).andThen(launch -> add(launch, unbounded("a", a), 0, 4, 100)));
        assertArrayEquals(new long[] {101, 112, 103, 104}, words(a, 4));
        assertEquals(1, program.messages.size());
        assertTrue(
                program.messages.getFirst().endsWith("other compilers need copy(a[1:1])"), program.messages.getFirst());
    }

    @Test
    void overlappingUsesShareOneCopy() {
        List<PointerUse> uses = List.of(use("out", a + 8, 0, 3), use("in", a, 0, 3));
        program.compute("kernels 2 1 a.c", launch -> launch.resolve(uses));
        assertEquals(8, uses.get(0).deviceAddress - uses.get(1).deviceAddress);
    }

    @Test
    void guessedCopyLeavesItsNeighboursAlone() {
        long stack = program.local(1, 2, 3, 4);
        PointerUse guarded = use("a", stack, 0, 4);
        guarded.certainHigh = 0;
        program.compute("parallel 2 1 a.c", launch -> {
            add(launch, guarded, 0, 2, 10);
            HostMemory.setWord(stack + 24, 99);
        });
        assertArrayEquals(new long[] {11, 12, 3, 99}, words(stack, 4));
    }

    @Test
    void pointerWithoutAnExtentIsRefused() {
        Failure failure = assertThrows(
                Failure.class,
                () -> program.compute(
                        "parallel 2 1 a.c", launch -> launch.resolve(List.of(unbounded("a", program.local(1))))));
        assertTrue(failure.getMessage().endsWith("add copy(a[0:n]) to the construct"), failure.getMessage());
    }

    @Test
    void strictRefusesWhatWouldBeCopied() {
        ScriptedProgram strict = new ScriptedProgram("opencl", true, Map.of());
        Failure failure =
                assertThrows(Failure.class, () -> strict.compute("parallel 2 1 a.c", adding(strict.heap(1), 0, 1, 1)));
        assertEquals("a", failure.diagnostics().getFirst().variable());
    }

    @Test
    void hostPointersInDataAreFollowedAndComeBackAsTheHosts() {
        long b = program.heap(7);
        long table = program.heap(a, b);
        PointerUse rows = use("m", table, 0, 2);
        List<Stmt> body = IrParser.parseBody("""
                first = ptr[m:ptr]; second = ptr[m + 8]
                i64[first + 24] = i64[second]
                ptr[m] = second; ptr[m + 8] = first""");
        List<Var> inputs = List.copyOf(Liveness.inputs(body, Set.of()));
        Shape shape = new Shapes(body, List.of(), inputs, Map.of()).of(inputs.getFirst());
        rows.movesPointers = true;
        rows.shape = () -> shape;
        program.compute(
                "parallel 2 1 a.c; copy 9 7 m",
                launch -> {
                    launch.resolve(List.of(rows));
                    launch.starting();
                    launch.queue()
                            .launch(
                                    new FakeDevice.Script(real -> {
                                        long first = real.applyAsLong(rows.deviceAddress);
                                        long[] pointers = words(first, 2);
                                        HostMemory.setWord(
                                                real.applyAsLong(pointers[0] + 24),
                                                HostMemory.word(real.applyAsLong(pointers[1])));
                                        HostMemory.setWord(first, pointers[1]);
                                        HostMemory.setWord(first + 8, pointers[0]);
                                    }),
                                    1,
                                    new long[0]);
                },
                section(program.local(table), 0, 2));
        assertArrayEquals(new long[] {b, a}, words(table, 2));
        assertArrayEquals(new long[] {1, 2, 3, 7}, words(a, 4));
    }

    @Test
    void readSeesTheDevicesCopyAndWaitsOnlyAfterAChange() {
        program.directive("enter_data 1 1 a.c; copyin 9 7 a", section(holder, 0, 4));
        HostMemory.setWord(a, 50);
        FakeDevice device = program.opened.getFirst();
        int waits = device.waits;
        List<Long> seen = new ArrayList<>();
        program.compute("parallel 2 1 a.c; async 9 0", launch -> {
            seen.add(launch.read(a, Type.I64));
            add(launch, use("a", a, 0, 4), 0, 4, 10);
            seen.add(launch.read(a, Type.I64));
            seen.add(launch.read(a + 8, Type.I64));
            seen.add(launch.read(1L << 46, Type.I64));
        });
        assertEquals(List.of(1L, 11L, 12L, 0L), seen);
        assertEquals(waits + 1, device.waits);
    }

    @Test
    void firstprivateSectionIsNeverCopiedBack() {
        List<Long> seen = new ArrayList<>();
        int region = program.region(
                launch -> {
                    long own = launch.readVariable(0, 0, Type.PTR);
                    adding(own, 0, 4, 10).accept(launch);
                    seen.add(launch.read(own, Type.I64));
                },
                new RegionFacts.Use(
                        new HostVariable("a", HostVariable.Kind.POINTER, "long *", 8), -1, false, false, false, null));
        program.compute("parallel 2 1 a.c; firstprivate 9 7 a", region, new long[] {holder}, section(holder, 0, 4));
        assertEquals(List.of(11L), seen);
        assertEquals(1, HostMemory.word(a));
    }

    @ParameterizedTest
    @CsvSource({
        "'parallel 5 1 a.c', false",
        "'kernels 5 1 a.c', true",
        "'serial 5 1 a.c; copy 9 3 x', true",
        "'parallel 5 1 a.c; firstprivate 9 3 x', false"
    })
    void scalarIsSharedAsItsConstructSays(String site, boolean shared) {
        long x = program.local(1);
        RegionFacts.Use scalar = new RegionFacts.Use(
                new HostVariable("x", HostVariable.Kind.SCALAR, "long", 8), -1, true, false, false, null);
        int region = program.region(
                launch -> launch.writeVariable(0, 0, Type.I64, launch.readVariable(0, 0, Type.I64) + 1), scalar);
        program.compute(site, region, new long[] {x}, variable(x, 8));
        assertEquals(shared ? 2 : 1, HostMemory.word(x));
    }
}
