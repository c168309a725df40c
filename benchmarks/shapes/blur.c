/* A 5 x 5 convolution with a filter in an array, and edges that are clamped. */
#include "../yardstick/bench.h"

enum { R = 2, W = 2 * R + 1 };
static int n;
static float *image, *blurred, filter[W][W];

static void convolve(float *out, const float *in) {
#pragma acc parallel loop collapse(2) present(out, in) copyin(filter)
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) {
            float sum = 0;
            for (int v = -R; v <= R; v++)
                for (int u = -R; u <= R; u++) {
                    int row = y + v < 0 ? 0 : y + v >= n ? n - 1 : y + v, column = x + u < 0 ? 0 : x + u >= n ? n - 1 : x + u;
                    sum += filter[v + R][u + R] * in[row * n + column];
                }
            out[y * n + x] = sum;
        }
}

static void batch(int steps) {
    for (; steps > 0; steps -= 2) convolve(blurred, image), convolve(image, blurred);
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 4096);
    image = malloc(sizeof *image * n * n), blurred = malloc(sizeof *image * n * n);
    for (int i = 0; i < W * W; i++) filter[i / W][i % W] = (1 + i % 2) / 37.0f;
    double ms, sum = 0;
#pragma acc data create(image[0:n * n], blurred[0:n * n])
    {
#pragma acc parallel loop
        for (int i = 0; i < n * n; i++) image[i] = noise(i + 1);
        ms = ms_per_step(batch, 20);
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < n * n; i++) sum += (double)image[i] * (1 + i % 7);
    }
    report("blur", ms, sum);
}
