/* An image of bytes is rotated: loads along a slant, and bilinear interpolation. */
#include "../yardstick/bench.h"

static int n;
static unsigned char *image, *rotated;

static void batch(int steps) {
    while (steps--) {
#pragma acc parallel loop collapse(2) present(image, rotated)
        for (int y = 0; y < n; y++)
            for (int x = 0; x < n; x++) {
                float u = 0.75f * (x - n / 2) + 0.625f * (y - n / 2) + n / 2, v = 0.75f * (y - n / 2) - 0.625f * (x - n / 2) + n / 2, value = 0;
                if (u >= 0 && v >= 0 && u < n - 1 && v < n - 1) {
                    const unsigned char *at = image + (int)v * n + (int)u;
                    float right = u - (int)u, down = v - (int)v;
                    value = (1 - down) * ((1 - right) * at[0] + right * at[1]) + down * ((1 - right) * at[n] + right * at[n + 1]);
                }
                rotated[y * n + x] = value;
            }
    }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 8192);
    image = malloc(n * n), rotated = malloc(n * n);
    double ms, sum = 0;
#pragma acc data create(image[0:n * n], rotated[0:n * n])
    {
#pragma acc parallel loop
        for (int i = 0; i < n * n; i++) image[i] = 256 * noise(i + 1);
        ms = ms_per_step(batch, 10);
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < n * n; i++) sum += (double)rotated[i] * (1 + i % 7);
    }
    report("rotate", ms, sum);
}
