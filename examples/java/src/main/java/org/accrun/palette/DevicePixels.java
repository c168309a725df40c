package org.accrun.palette;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.accrun.OpenAcc;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Source;

/** Pixels that stay on an OpenACC device until the context is closed. */
final class DevicePixels implements Pixels {
    /** The large arrays are segments, which pass without a copy. The small ones are plain arrays. */
    private interface Functions {
        void upload(int n, MemorySegment pixels, MemorySegment nearest);

        void assign(int n, MemorySegment pixels, MemorySegment nearest, int k, int[] palette, long[] sums);

        void download(int n, MemorySegment nearest);
    }

    private final Functions c;
    private final int count;
    private final MemorySegment pixels;
    private final MemorySegment nearest;

    /** {@code program} is the resource {@code palette.c}, or bitcode made of it. */
    DevicePixels(Context context, String program, int[] colours) throws IOException {
        Source source = Source.newBuilder(OpenAcc.LANGUAGE, DevicePixels.class.getResource(program))
                .build();
        c = OpenAcc.bind(context.eval(source), Functions.class);
        count = colours.length;
        pixels = Arena.ofAuto().allocateFrom(JAVA_INT, colours);
        nearest = Arena.ofAuto().allocate(JAVA_INT, count);
        c.upload(count, pixels, nearest);
    }

    @Override
    public long[] assign(int[] palette) {
        long[] sums = new long[4 * palette.length];
        c.assign(count, pixels, nearest, palette.length, palette, sums);
        return sums;
    }

    @Override
    public int[] nearest() {
        c.download(count, nearest);
        return nearest.toArray(JAVA_INT);
    }
}
