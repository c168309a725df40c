#include "../yardstick/bench.cuh"

static int n = 4096;
static double *u, *f;

__global__ void sweep(double *u, const double *__restrict__ f, int n, int colour) {
    int j = 1 + blockIdx.y * blockDim.y + threadIdx.y, i = 1 + (j + colour) % 2 + 2 * (blockIdx.x * blockDim.x + threadIdx.x);
    if (j < n - 1 && i < n - 1)
        u[j * n + i] = 0.25 * (u[j * n + i - 1] + u[j * n + i + 1] + u[(j - 1) * n + i] + u[(j + 1) * n + i] + f[j * n + i]);
}

static void batch(int steps) {
    while (steps--)
        for (int colour = 0; colour < 2; colour++) sweep<<<dim3(blocks(n / 2, 64), blocks(n, 4)), dim3(64, 4)>>>(u, f, n, colour);
    finish();
}

int main() {
    u = noisy<double>(n * n, 1), f = noisy<double>(n * n, 2);
    double ms = ms_per_step(batch, 10);
    report("redblack", ms, checksum(u, n * n));
}
