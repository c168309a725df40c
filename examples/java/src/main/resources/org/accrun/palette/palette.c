/* One step of k-means on the pixels of a picture. A colour is 0xRRGGBB. */

static int channel(int colour, int c) { return colour >> (16 - 8 * c) & 255; }

/* The pixels stay on the device from step to step. */
void upload(int n, const int *pixels, int *nearest) {
#pragma acc enter data copyin(pixels[0:n]) create(nearest[0:n])
}

/* Finds each pixel's nearest colour. For each colour, adds the red, green, blue and number of its pixels to sums. */
void assign(int n, const int *pixels, int *nearest, int k, const int *palette, long *sums) {
#pragma acc parallel loop present(pixels[0:n], nearest[0:n]) copyin(palette[0:k])
    for (int i = 0; i < n; i++) {
        int pixel = pixels[i], best = 0, least = 1 << 30;
#pragma acc loop seq
        for (int j = 0; j < k; j++) {
            int red = channel(pixel, 0) - channel(palette[j], 0);
            int green = channel(pixel, 1) - channel(palette[j], 1);
            int blue = channel(pixel, 2) - channel(palette[j], 2);
            int distance = red * red + green * green + blue * blue;
            if (distance < least) least = distance, best = j;
        }
        nearest[i] = best;
    }
#pragma acc parallel loop present(pixels[0:n], nearest[0:n]) copy(sums[0:4 * k])
    for (int i = 0; i < n; i++) {
        int row = 4 * nearest[i];
#pragma acc atomic
        sums[row] += channel(pixels[i], 0);
#pragma acc atomic
        sums[row + 1] += channel(pixels[i], 1);
#pragma acc atomic
        sums[row + 2] += channel(pixels[i], 2);
#pragma acc atomic
        sums[row + 3] += 1;
    }
}

void download(int n, int *nearest) {
#pragma acc update self(nearest[0:n])
}
