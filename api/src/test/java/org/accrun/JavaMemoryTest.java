package org.accrun;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Java's memory in regions, on a device that shares it and on one that has its own. */
class JavaMemoryTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "int main(void) {}"})
    @SuppressWarnings("restricted")
    void javaCannotTellThatDataStaysOnTheDevice(String rest) throws ReflectiveOperationException {
        String source = """
                #include <stdlib.h>
                static void count(double *x) {
                    for (int step = 0; step < 3; step++) {
                #pragma acc parallel loop
                        for (int i = 0; i < 10000; i++) x[i] += 1;
                    }
                }
                double *advance(double *x, void (*observer)(double *)) {
                    static double *own;
                    if (!own) own = calloc(10000, sizeof *own);
                    count(own), observer(own), count(own), count(x);
                    return own;
                }
                """;
        try (Context context = Library.on("opencl").build();
                Arena arena = Arena.ofConfined()) {
            MemorySegment observer = Linker.nativeLinker()
                    .upcallStub(
                            MethodHandles.lookup()
                                    .findStatic(
                                            JavaMemoryTest.class,
                                            "doubleFirst",
                                            MethodType.methodType(void.class, MemorySegment.class)),
                            FunctionDescriptor.ofVoid(ADDRESS.withTargetLayout(JAVA_DOUBLE)),
                            arena);
            Observed c = OpenAcc.bind(context.eval("openacc", source + rest), Observed.class);
            double[] x = new double[10000];
            MemorySegment own = c.advance(x, observer).reinterpret(8);
            assertEquals(9, own.get(JAVA_DOUBLE, 0));
            own.set(JAVA_DOUBLE, 0, 100);
            x[0] *= 10;
            c.advance(x, observer);
            assertEquals(209, own.get(JAVA_DOUBLE, 0));
            assertEquals(33, x[0]);
        }
    }

    interface Observed {
        MemorySegment advance(double[] x, MemorySegment observer);
    }

    static void doubleFirst(MemorySegment x) {
        x.set(JAVA_DOUBLE, 0, 2 * x.get(JAVA_DOUBLE, 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"multicore", "opencl"})
    void everyKindOfMemoryGivesTheSameNumbers(String device) {
        try (Context context = Library.on(device).build();
                Arena arena = Arena.ofConfined()) {
            Library c = Library.in(context);
            double[] y = {1, 1, 1};
            c.axpy(2, new double[] {1, 2, 3}, y);
            c.axpy(3, 1, y, y);
            assertArrayEquals(new double[] {6, 10, 14}, y);

            MemorySegment x = arena.allocateFrom(JAVA_DOUBLE, 1, 2, 3, 4);
            c.axpy(2, 1, x.asSlice(16).asReadOnly(), MemorySegment.ofArray(y).asSlice(8));
            assertArrayEquals(new double[] {6, 13, 18}, y);

            ByteBuffer bytes = x.asByteBuffer().order(ByteOrder.nativeOrder()).position(8);
            DoubleBuffer doubles = DoubleBuffer.wrap(y).position(1).slice().position(1);
            c.axpy(1, 1, bytes, doubles);
            assertArrayEquals(new double[] {6, 13, 20}, y);
            assertEquals(8, bytes.position());

            // Only the segment's size tells how much of x to copy.
            c.gather(3, new int[] {3, 0, 2}, x, y);
            assertArrayEquals(new double[] {4, 1, 3}, y);

            for (MemorySegment both : List.of(x, MemorySegment.ofArray(new double[] {1, 0, 0, 0}))) {
                c.shift(3, both.fill((byte) 0), both.asSlice(8));
                assertArrayEquals(new double[] {0, 1, 2, 3}, both.toArray(JAVA_DOUBLE));
            }

            // Enough calls for a launch to be replayed, which must notice the shorter segment at the same address.
            for (MemorySegment resident : List.of(x, MemorySegment.ofArray(new double[] {0, 1, 2, 3}))) {
                c.upload(4, resident);
                for (int i = 0; i < 5; i++) {
                    c.twice(4, resident);
                }
                assertFails(
                        "library.c:33:38: error: x[3] is accessed here, but the caller passed only x[0:3]",
                        () -> c.twice(4, resident.asSlice(0, 24)));
                if (resident.isNative()) {
                    c.twice_kept(4);
                } else {
                    assertFails("x points into a Java array that this call was not given", () -> c.twice_kept(4));
                    c.twice(4, resident);
                }
                c.download(4, resident);
                c.wait_for_all();
                assertArrayEquals(new double[] {0, 64, 128, 192}, resident.toArray(JAVA_DOUBLE));
            }
            assertFails(
                    "y[0] is accessed here, but the caller passed only y[0:0]", () -> c.axpy(1, 1, y, new double[0]));
            assertFails("but the pointer is null", () -> c.axpy(1, 1, x, MemorySegment.NULL));
        }
    }

    @Test
    @SuppressWarnings("restricted")
    void theDeviceKeepsWhatItIsToldToAndNothingElse(@TempDir Path folder) throws IOException {
        try (Context context = Library.on("opencl")
                        .option("openacc.DeviceMemory", "1M")
                        .option("openacc.Timing", "true")
                        .build();
                Arena lasting = Arena.ofConfined()) {
            Library c = Library.in(context);
            double[] x = {1, 2};
            c.upload(2, MemorySegment.ofArray(x));
            c.twice(2, MemorySegment.ofArray(x));
            c.twice(2, MemorySegment.ofArray(x));
            assertArrayEquals(new double[] {1, 2}, x);
            c.download(2, MemorySegment.ofArray(x));
            assertArrayEquals(new double[] {4, 8}, x);

            Profile profile = OpenAcc.profile(context);
            assertEquals("opencl", profile.deviceKind());
            Profile.Region region = profile.regions().getFirst();
            assertEquals(List.of(32, Map.of("opencl", 2L)), List.of(region.line(), region.launches()));
            assertTrue(region.seconds() > 0 && region.loops().getFirst().parallel());
            assertEquals(
                    List.of("28 x true 1 16", "39 x false 1 16"),
                    profile.transfers().stream()
                            .map(t -> t.line() + " " + t.variable() + " " + t.toDevice() + " " + t.count() + " "
                                    + t.bytes())
                            .toList());

            // Each failure comes after a clause has mapped the array, which a later call must not find there.
            assertFails("is not present on the device", () -> c.add(2, new double[2], x));
            assertFails("assertion failed: n < 0", () -> c.fail_inside(2, x));
            assertFalse(c.is_present(2, MemorySegment.ofArray(x)));
            assertArrayEquals(new double[] {4, 8}, x);

            MemorySegment place = lasting.allocate(16, 8);
            try (Arena brief = Arena.ofConfined()) {
                c.upload(2, place.reinterpret(brief, null));
                assertTrue(c.is_present(2, place));
            }
            assertFalse(c.is_present(2, place));

            try (FileChannel file = FileChannel.open(Files.write(folder.resolve("zero"), new byte[8]))) {
                assertEquals(0, c.first(file.map(FileChannel.MapMode.READ_ONLY, 0, 8, lasting)));
            }
            assertFails("past the end of what the caller passed", () -> c.upload(3, place));
            assertFails("out of device memory", () -> c.upload(1 << 18, lasting.allocate(JAVA_DOUBLE, 1 << 18)));
        }
    }

    @Test
    void theFirstLaunchUnderAutoIsCheckedToo() {
        try (Context context = Library.on("auto").build()) {
            assertFails("passed only y[0:1]", () -> Library.in(context).axpy(1, new double[2], new double[1]));
        }
    }

    @Test
    void memoryWithACopyOnTheDeviceLastsUntilTheContextIsClosed() {
        Context context = Library.on("opencl").build();
        Library c = Library.in(context);
        MemorySegment segment = Arena.ofAuto().allocate(16, 8);
        WeakReference<MemorySegment.Scope> memory = new WeakReference<>(segment.scope());
        c.upload(2, segment);
        segment = null;
        System.gc();
        assertNotNull(memory.get());
        context.close();
        System.gc();
        assertNull(memory.get());
        assertThrows(IllegalStateException.class, c::next);
    }

    static void assertFails(String part, Executable call) {
        String message = assertThrows(PolyglotException.class, call).getMessage();
        assertTrue(message.contains(part), message);
    }
}
