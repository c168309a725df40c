package org.accrun.palette;

import java.util.Arrays;

/** Lloyd's algorithm: each colour moves to the mean of the pixels that are nearest to it, until none moves. */
final class KMeans {
    private static final int MOST_STEPS = 200;

    /** The first colours are picked among at most so many pixels. */
    private static final int SAMPLES = 10_000;

    private KMeans() {}

    /** Colours of the picture that lie far apart: each is the farthest from those before it. */
    static int[] firstPalette(int[] pixels, int colours) {
        int[] samples = new int[Math.min(pixels.length, SAMPLES)];
        Arrays.setAll(samples, i -> pixels[(int) ((long) i * pixels.length / samples.length)] & 0xffffff);
        int[] distances = new int[samples.length];
        Arrays.fill(distances, Integer.MAX_VALUE);
        int[] palette = new int[colours];
        for (int j = 0, farthest = 0; j < colours; j++) {
            palette[j] = samples[farthest];
            farthest = 0;
            for (int i = 0; i < samples.length; i++) {
                distances[i] = Math.min(distances[i], distance(samples[i], palette[j]));
                farthest = distances[i] > distances[farthest] ? i : farthest;
            }
        }
        return palette;
    }

    /** Returns the palette to which the pixels are assigned in the end. */
    static int[] refine(Pixels pixels, int[] first) {
        int[] palette = first;
        for (int step = 1; ; step++) {
            int[] means = means(palette, pixels.assign(palette));
            if (Arrays.equals(means, palette) || step == MOST_STEPS) {
                return palette;
            }
            palette = means;
        }
    }

    /** A colour without pixels stays where it is. */
    private static int[] means(int[] palette, long[] sums) {
        int[] means = palette.clone();
        for (int j = 0; j < means.length; j++) {
            long count = sums[4 * j + 3];
            for (int c = 0; c < 3 && count > 0; c++) {
                means[j] = (means[j] << 8 | (int) ((sums[4 * j + c] + count / 2) / count)) & 0xffffff;
            }
        }
        return means;
    }

    static int distance(int one, int other) {
        int red = channel(one, 0) - channel(other, 0);
        int green = channel(one, 1) - channel(other, 1);
        int blue = channel(one, 2) - channel(other, 2);
        return red * red + green * green + blue * blue;
    }

    static int channel(int colour, int c) {
        return (colour >> (16 - 8 * c)) & 255;
    }
}
