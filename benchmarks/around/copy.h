/* What upload.c and download.c share: a large copy of memory from malloc. The twins use pinned memory. */
#include "../yardstick/bench.h"

static int n;
static double *a;

static void batch(int steps) {
    while (steps--) {
#pragma acc update DIRECTION(a[0:n])
    }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 1 << 26);
    a = calloc(n, sizeof *a);
    for (int i = 0; i < n; i += 512) a[i] = noise(i);
    double ms, sum = 0;
#pragma acc data copy(a[0:n])
    ms = ms_per_step(batch, 2);
    for (int i = 0; i < n; i += 512) sum += a[i];
    report(NAME, ms, sum);
}
