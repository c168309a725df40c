package org.accrun.palette;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.accrun.OpenAcc;
import org.graalvm.polyglot.Context;
import org.junit.jupiter.api.Test;

class PaletteTest {
    @Test
    void theDeviceGivesThePictureThatTheStreamDoes() throws IOException {
        int[] colours = new Random(1).ints(40 * 30).toArray();
        BufferedImage picture = new BufferedImage(40, 30, BufferedImage.TYPE_INT_RGB);
        picture.setRGB(0, 0, 40, 30, colours, 0, 40);

        Pixels stream = new StreamPixels(colours);
        int[] palette = KMeans.refine(stream, KMeans.firstPalette(colours, 8));
        int[] expected = Arrays.stream(stream.nearest())
                .map(j -> 0xff000000 | palette[j])
                .toArray();
        try (Context context = OpenAcc.newBuilder().build()) {
            assertArrayEquals(expected, Main.reduce(context, picture, 8).getRGB(0, 0, 40, 30, null, 0, 40));
        }
    }
}
