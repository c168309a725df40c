/* The Mandelbrot set: a loop that each pixel leaves at another time, and bytes as the result. */
#include "../yardstick/bench.h"

enum { MOST = 255 };
static int n;
static unsigned char *counts;

static void batch(int steps) {
    while (steps--) {
#pragma acc kernels loop independent present(counts)
        for (int y = 0; y < n; y++)
            for (int x = 0; x < n; x++) {
                double a = -2 + 3.0 * x / n, b = -1.5 + 3.0 * y / n, re = 0, im = 0;
                int count = 0;
                while (count < MOST && re * re + im * im < 4) {
                    double next = re * re - im * im + a;
                    im = 2 * re * im + b, re = next, count++;
                }
                counts[y * n + x] = count;
            }
    }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 4000);
    counts = malloc(n * n);
    double ms, sum = 0;
#pragma acc data copyout(counts[0:n * n])
    ms = ms_per_step(batch, 5);
    for (int i = 0; i < n * n; i++) sum += counts[i] * (1 + i % 7);
    report("escape", ms, sum);
}
