/* A copy in one queue beside a kernel that takes about as long in another. In turn they would take twice the time. */
#include "../yardstick/bench.h"

enum { THREADS = 1 << 18, ROUNDS = 1 << 20 };

static int n;
static double *a;
static float x[THREADS];

static void batch(int steps) {
    while (steps--) {
#pragma acc update device(a[0:n]) async(1)
#pragma acc parallel loop present(x) async(2)
        for (int i = 0; i < THREADS; i++) {
            float v = noise(i);
#pragma acc loop seq
            for (int k = 0; k < ROUNDS; k++) v = v * 0.5f + 1;
            x[i] = v;
        }
#pragma acc wait
    }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 1 << 26);
    a = calloc(n, sizeof *a);
    for (int i = 0; i < n; i += 512) a[i] = 1;
    double ms, sum = 0;
#pragma acc data create(a[0:n]) copyout(x)
    ms = ms_per_step(batch, 2);
    for (int i = 0; i < THREADS; i++) sum += x[i] * (1 + i % 7);
    report("overlap", ms, sum);
}
