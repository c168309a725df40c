#include "../yardstick/bench.cuh"
#include "blocks.h"

static int n = 4000000;
static double *state;

__global__ void __launch_bounds__(128) solve(double2 *state, int n) {
    int cell = blockIdx.x * blockDim.x + threadIdx.x;
    if (cell >= n) return;
    alignas(16) double x[M];
    for (int i = 0; i < M / 2; i++) ((double2 *)x)[i] = state[cell * (M / 2) + i];
    relax(x);
    for (int i = 0; i < M / 2; i++) state[cell * (M / 2) + i] = ((double2 *)x)[i];
}

static void batch(int steps) {
    while (steps--) solve<<<blocks(n, 128), 128>>>((double2 *)state, n);
    finish();
}

int main() {
    state = noisy<double>(n * M, 0);
    double ms = ms_per_step(batch, 20);
    report("blocks", ms, checksum(state, n * M));
}
