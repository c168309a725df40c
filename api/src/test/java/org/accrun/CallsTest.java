package org.accrun;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.accrun.JavaMemoryTest.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Value;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Arguments, results and errors. */
class CallsTest {
    private static final Context CONTEXT = OpenAcc.newBuilder().build();
    private static final Value PROGRAM = CONTEXT.eval(Library.SOURCE);
    private static final Library C = Library.in(CONTEXT);

    @AfterAll
    static void close() {
        CONTEXT.close();
    }

    @Test
    void valuesArriveAndReturnUnchanged() {
        assertEquals(1 - 2 + 65535 + 2 + 100 + 0.5, C.mix(true, (byte) -2, '\uffff', 2, 100, 0.5f));
        assertEquals(-1, C.complement(0));
        assertEquals(0xffffffffL, PROGRAM.invokeMember("complement", 0).asLong());
        assertEquals(0, PROGRAM.getMember("complement").execute(0xffffffffL).asLong());
        assertEquals(3, C.length("é!"));
        assertEquals(4, C.corner(new float[] {1, 2, 3, 4}));
        assertEquals(2, C.by_pointer(MemorySegment.ofArray(new double[] {1, 2})));
        assertArrayEquals(new double[] {2, 3}, C.second(new double[] {1, 2, 3}).toArray(JAVA_DOUBLE));
        boolean[] flags = {true, false};
        C.negate(2, flags);
        assertArrayEquals(new boolean[] {false, true}, flags);

        assertTrue(PROGRAM.getMemberKeys().containsAll(List.of("axpy", "uses_hidden")));
        assertFalse(PROGRAM.hasMember("hidden") || PROGRAM.hasMember("malloc") || PROGRAM.canExecute());
        assertEquals("multicore", OpenAcc.profile(CONTEXT).deviceKind());
    }

    interface Wrong {
        void axpy(long n, double a, float[] x, double[] y);

        long divide(int a, int b);

        void quit();

        int hidden();

        double by_value(double x, double y);

        int variadic(int n);

        int complement(long x);
    }

    @Test
    void bindingNamesEveryMismatch() {
        assertEquals(
                """
                Wrong cannot be bound to src/test/resources/org/accrun/library.c
                  axpy: it does not fit void axpy(long n, double a, const double *x, double *y): parameter 3 is float[], \
                but 'const double *x' takes double[], DoubleBuffer, ByteBuffer or MemorySegment
                  by_value: it does not fit double by_value(point): 'point' cannot be passed by value; pass it through a pointer
                  complement: it does not fit uint32_t complement(uint32_t x): parameter 1 is long, but 'uint32_t x' takes int
                  divide: it does not fit int divide(int a, int b): the result is long, but 'int' gives int
                  hidden: the program defines no function 'hidden' that is neither static nor inline
                  quit: it does not fit void quit(int status): the method has 0 parameters, and the function 1
                  variadic: it does not fit int variadic(int n, ...): it takes a variable number of arguments; wrap it in a \
                function with fixed ones""",
                assertThrows(IllegalArgumentException.class, () -> OpenAcc.bind(PROGRAM, Wrong.class))
                        .getMessage());
    }

    @Test
    void argumentsThatCannotBeRightAreRefused() throws Exception {
        MemorySegment closed;
        try (Arena arena = Arena.ofConfined()) {
            closed = arena.allocate(8, 8);
        }
        MemorySegment open = Arena.ofAuto().allocate(16, 8);
        refused("its arena is closed", "second", closed);
        try (ExecutorService other = Executors.newSingleThreadExecutor()) {
            refused(
                    "confined to another thread",
                    "second",
                    other.submit(() -> Arena.ofConfined().allocate(8, 8)).get());
        }
        refused("it is read-only", "second", open.asReadOnly());
        refused("multiple of 8 bytes", "second", open.asSlice(4));
        refused("BIG_ENDIAN", "second", ByteBuffer.allocateDirect(8));
        refused("BIG_ENDIAN", "second", ByteBuffer.allocateDirect(8).asDoubleBuffer());
        refused("not float[]", "second", new float[2]);
        refused("MemorySegment.NULL", "second", (Object) null);
        refused("hides its array", "axpy", 1, 1, DoubleBuffer.allocate(1).asReadOnlyBuffer(), open);
        refused("cannot hold 1.5", "divide", 1.5, 1);
        refused("cannot hold 4294967296", "divide", 1L << 32, 1);
        refused("takes 2 arguments, not 1", "divide", 1);
        refused("NUL", "length", "a\0b");
    }

    private static void refused(String reason, String function, Object... arguments) {
        String message = assertThrows(IllegalArgumentException.class, () -> PROGRAM.invokeMember(function, arguments))
                .getMessage();
        assertTrue(message.contains(reason), message);
    }

    @Test
    void errorsNameTheirPlaceAndOnlyExitEndsTheProgram() {
        try (Context context = Library.on("host").build()) {
            Library c = Library.in(context);
            PolyglotException failed = assertThrows(PolyglotException.class, () -> c.fail_inside(1, new double[1]));
            assertFalse(failed.isExit() || failed.isInternalError());
            assertEquals(49, failed.getSourceLocation().getStartLine());
            assertTrue(failed.getSourceLocation().getSource().getName().endsWith("library.c"));
            assertFails("library.c:53:22: error: the program aborted", c::give_up);
            assertFails("library.c:54: error: integer division by zero", () -> c.divide(1, 0));
            assertFails("a context holds one program", () -> context.eval("openacc", "int x;"));
            assertFails("library.c:80: error: stack overflow", () -> c.recurse(0));
            assertEquals(1, c.next());

            PolyglotException exit = assertThrows(PolyglotException.class, () -> c.quit(3));
            assertEquals(
                    List.of(3, 52),
                    List.of(exit.getExitStatus(), exit.getSourceLocation().getStartLine()));
            assertFails("the program has ended with status 3", c::next);
        }
        try (Context context = Library.on("host").build()) {
            assertFails("the program called exit(4)", () -> Library.in(context).quit_quickly(4));
        }
        try (Context context = Library.on("host").build()) {
            assertFails("library.c:81:35: error: the program aborted", Library.in(context)::fail_in_thread);
        }
    }

    @Test
    void contextsRunSideBySideAndShareAnArray() throws Exception {
        int[] shared = new int[40];
        CyclicBarrier together = new CyclicBarrier(4);
        Context common = Library.on("multicore").build();
        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int t = 0; t < 4; t++) {
            int thread = t;
            tasks.add(() -> {
                try (Context context = Library.on("multicore").build()) {
                    together.await();
                    Library c = Library.in(thread < 2 ? context : common);
                    together.await();
                    double[] y = new double[1];
                    for (int i = 0; i < 10; i++) {
                        c.set_slowly(shared, 10 * thread + i);
                        c.axpy(thread, new double[] {1}, y);
                    }
                    assertEquals(10 * thread, y[0]);
                    assertInstanceOf(ThreadGroup.class, Thread.currentThread().getUncaughtExceptionHandler());
                    return thread < 2 ? c.next() : 1;
                }
            });
        }
        try (common;
                ExecutorService threads = Executors.newFixedThreadPool(4)) {
            for (Future<Integer> calls : threads.invokeAll(tasks)) {
                assertEquals(1, calls.get());
            }
        }
        assertEquals(40 * 2000, Arrays.stream(shared).sum());
    }
}
