package org.accrun.palette;

import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.accrun.OpenAcc;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;

/** Writes a picture as a PNG with a few colours, and prints what ran where. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        int colours = arguments.length > 2 && arguments[2].matches("\\d{1,3}") ? Integer.parseInt(arguments[2]) : 0;
        if (colours < 1 || colours > 256 || arguments.length > 4) {
            System.err.println("usage: PICTURE OUTPUT.png COLOURS [DEVICE], with 1 to 256 colours");
            System.exit(2);
        }
        String device = arguments.length > 3 ? arguments[3] : "auto";
        try (Context context = OpenAcc.newBuilder()
                .option("openacc.Device", device)
                .option("openacc.Timing", "true")
                .build()) {
            BufferedImage picture = ImageIO.read(new File(arguments[0]));
            if (picture == null) {
                throw new IOException(arguments[0] + " is not a PNG, JPEG, GIF, BMP or TIFF picture");
            }
            BufferedImage reduced = reduce(context, picture, colours);
            try (OutputStream out = Files.newOutputStream(Path.of(arguments[1]))) {
                ImageIO.write(reduced, "png", out);
            }
            System.out.println(OpenAcc.profile(context));
        } catch (IOException | PolyglotException e) {
            System.err.println(e);
            System.exit(1);
        }
    }

    static BufferedImage reduce(Context context, BufferedImage picture, int colours) throws IOException {
        int width = picture.getWidth();
        int height = picture.getHeight();
        int[] original = picture.getRGB(0, 0, width, height, null, 0, width);
        Pixels pixels = new DevicePixels(context, "palette.c", original);
        int[] palette = KMeans.refine(pixels, KMeans.firstPalette(original, colours));

        IndexColorModel model = new IndexColorModel(8, colours, palette, 0, false, -1, DataBuffer.TYPE_BYTE);
        BufferedImage reduced = new BufferedImage(width, height, BufferedImage.TYPE_BYTE_INDEXED, model);
        reduced.getRaster().setPixels(0, 0, width, height, pixels.nearest());
        return reduced;
    }
}
