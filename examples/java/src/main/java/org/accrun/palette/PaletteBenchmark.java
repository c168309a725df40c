package org.accrun.palette;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.accrun.OpenAcc;
import org.graalvm.polyglot.Context;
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

/** One step of k-means with 64 colours on random pixels, in a parallel stream and on a device. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class PaletteBenchmark {
    /** {@code streams}, or a device. */
    @Param({"streams", "multicore"})
    public String on;

    @Param("4000000")
    public int pixels;

    @Param("palette.c")
    public String program;

    private Context context;
    private Pixels subject;
    private int[] palette;

    /** For JMH. */
    public PaletteBenchmark() {}

    @Setup
    public void load() throws IOException {
        int[] picture = new Random(1).ints(pixels, 0, 1 << 24).toArray();
        palette = KMeans.firstPalette(picture, 64);
        context = OpenAcc.newBuilder().option("openacc.Device", on).build();
        subject = on.equals("streams") ? new StreamPixels(picture) : new DevicePixels(context, program, picture);
        if (!Arrays.equals(subject.assign(palette), new StreamPixels(picture).assign(palette))) {
            throw new IllegalStateException(on + " gives other sums than the stream");
        }
    }

    @Benchmark
    public long[] step() {
        return subject.assign(palette);
    }

    @TearDown
    public void close() {
        context.close();
    }
}
