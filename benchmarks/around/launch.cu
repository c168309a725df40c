#include "../yardstick/bench.cuh"

enum { N = 256 };

static double *a;

__global__ void advance(double *a, double step) { a[threadIdx.x] += step; }

static void batch(int steps) {
    for (double step = 0; step < steps; step++) advance<<<1, N>>>(a, step);
    finish();
}

int main() {
    a = zeros<double>(N);
    double ms = ms_per_step(batch, 50000);
    report("launch", ms, checksum(a, N));
}
