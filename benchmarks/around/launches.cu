#include "../yardstick/bench.cuh"
#include "launches.h"

struct Weights { double at[TAPS]; };

__global__ void corner(double *a, int n, int k) {
    int i = k + blockIdx.x, j = k + threadIdx.x;
    if (j < n) a[i * n + j] += 1;
}

__global__ void add(double *to, const double *from, double step) { to[threadIdx.x] = from[threadIdx.x] + step; }

__global__ void any_below(double *a, double limit, int *found) {
    if (a[threadIdx.x] < limit) a[threadIdx.x] += 1, *found = 1;
}

__global__ void weigh(double *a, Weights weights) { a[threadIdx.x] += weights.at[threadIdx.x % TAPS]; }

__global__ void add_row(double *sums, const double *cells, int row) { sums[threadIdx.x] += cells[row * N + threadIdx.x] + 1; }

int main(int argc, char **argv) {
    int kind = size_argument(argc, argv, BOUNDS), *found = pinned<int>();
    double *arrays[COUNT], start = 0, sum = 0;
    for (int i = 0; i < COUNT; i++) arrays[i] = zeros<double>(N * N);
    for (int step = 0; step < LAST_TIMED; step++) {
        if (step == FIRST_TIMED) finish(), start = now_ms();
        if (kind == SWAP) {
            add<<<1, N>>>(arrays[step % 2], arrays[1 - step % 2], step);
        } else if (kind == ARRAYS) {
            add<<<1, N>>>(arrays[step % COUNT], arrays[(step + COUNT - 1) % COUNT], step);
        } else if (kind == FLAG) {
            *found = 0;
            any_below<<<1, N>>>(arrays[0], step / 2, found);
            finish();
            sum += *found;
        } else if (kind == WEIGHTS) {
            Weights weights;
            for (int k = 0; k < TAPS; k++) weights.at[k] = step % 5 + k;
            weigh<<<1, N>>>(arrays[0], weights);
        } else if (kind == MEMBERS) {
            add_row<<<1, N>>>(arrays[0], arrays[1], step % N);
        } else {
            corner<<<N - step % (N / 2), N>>>(arrays[0], N, step % (N / 2));
        }
    }
    finish();
    double ms = (now_ms() - start) / (LAST_TIMED - FIRST_TIMED);
    report("launches", ms, sum + checksum(arrays[0], N * N));
}
