/* A large body: each cell solves a small dense system in local arrays, which take most of a thread's registers. */
#include "../yardstick/bench.h"
#include "blocks.h"

static int n;
static double *state;

static void batch(int steps) {
    while (steps--) {
#pragma acc parallel loop present(state[0:n * M])
        for (int cell = 0; cell < n; cell++) {
            double x[M];
            for (int i = 0; i < M; i++) x[i] = state[cell * M + i];
            relax(x);
            for (int i = 0; i < M; i++) state[cell * M + i] = x[i];
        }
    }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 4000000);
    state = malloc(sizeof *state * n * M);
    double ms, sum = 0;
#pragma acc data create(state[0:n * M])
    {
#pragma acc parallel loop
        for (int i = 0; i < n * M; i++) state[i] = noise(i);
        ms = ms_per_step(batch, 20);
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < n * M; i++) sum += state[i] * (1 + i % 7);
    }
    report("blocks", ms, sum);
}
