package org.accrun.palette;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The same work in a parallel stream, to compare with. */
final class StreamPixels implements Pixels {
    private final int[] pixels;
    private final int[] nearest;

    StreamPixels(int[] pixels) {
        this.pixels = pixels;
        this.nearest = new int[pixels.length];
    }

    @Override
    public long[] assign(int[] palette) {
        return IntStream.range(0, pixels.length)
                .parallel()
                .collect(
                        () -> new long[4 * palette.length],
                        (sums, i) -> assign(i, palette, sums),
                        (sums, more) -> Arrays.setAll(sums, j -> sums[j] + more[j]));
    }

    private void assign(int i, int[] palette, long[] sums) {
        int pixel = pixels[i];
        int best = 0;
        int least = Integer.MAX_VALUE;
        for (int j = 0; j < palette.length; j++) {
            int distance = KMeans.distance(pixel, palette[j]);
            if (distance < least) {
                least = distance;
                best = j;
            }
        }
        nearest[i] = best;
        for (int c = 0; c < 3; c++) {
            sums[4 * best + c] += KMeans.channel(pixel, c);
        }
        sums[4 * best + 3]++;
    }

    @Override
    public int[] nearest() {
        return nearest.clone();
    }
}
