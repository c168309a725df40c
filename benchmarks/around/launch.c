/* The cost of one launch. An argument changes every time, so that no graph can stand in for the launches. */
#include "../yardstick/bench.h"

enum { N = 256 };

static double *a;

static void batch(int steps) {
    double *own = a;
    for (double step = 0; step < steps; step++) {
#pragma acc parallel loop present(own[0:N]) async(1)
        for (int i = 0; i < N; i++) own[i] += step;
    }
#pragma acc wait(1)
}

int main(void) {
    a = calloc(N, sizeof *a);
    double ms, sum = 0;
#pragma acc data copy(a[0:N])
    ms = ms_per_step(batch, 50000);
    for (int i = 0; i < N; i++) sum += a[i] * (1 + i % 7);
    report("launch", ms, sum);
}
