package org.accrun.palette;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import org.accrun.OpenAcc;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Source;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The cost of a call with one region of 256 iterations, up to the end of that region. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class CallBenchmark {
    private static final int N = 256;

    private interface Functions {
        void upload(int n, MemorySegment x);

        void add(int n, double a, MemorySegment x);

        void add(int n, double a, double[] x);
    }

    @Param("multicore")
    public String on;

    @Param("call.c")
    public String program;

    private final MemorySegment onDevice = Arena.ofAuto().allocate(JAVA_DOUBLE, N);
    private final double[] array = new double[N];
    private Context context;
    private Functions c;
    private double step;

    /** For JMH. */
    public CallBenchmark() {}

    @Setup
    public void load() throws IOException {
        context = OpenAcc.newBuilder().option("openacc.Device", on).build();
        Source source = Source.newBuilder(OpenAcc.LANGUAGE, CallBenchmark.class.getResource(program))
                .build();
        c = OpenAcc.bind(context.eval(source), Functions.class);
        c.upload(N, onDevice);
    }

    /** The data is on the device already. */
    @Benchmark
    public void present() {
        c.add(N, step++, onDevice);
    }

    /** A Java array goes to the device and back. */
    @Benchmark
    public double[] copied() {
        c.add(N, step++, array);
        return array;
    }

    @TearDown
    public void close() {
        context.close();
    }
}
