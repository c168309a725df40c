#include "../yardstick/bench.cuh"

enum { COLUMNS = 1 << 19, LEVELS = 96, WIDTH = 2048 };
static float *air, *heat;

__global__ void sweep(const float *__restrict__ air, float *__restrict__ heat) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    float flux[LEVELS], down = 1, up = 0;
#pragma unroll
    for (int k = 0; k < LEVELS; k++) flux[k] = down = 0.9f * down + 0.1f * air[k * COLUMNS + c];
#pragma unroll
    for (int k = LEVELS - 1; k >= 0; k--) heat[k * COLUMNS + c] = up = 0.5f * (up + flux[k]);
}

__global__ void mirror(const float *__restrict__ heat, float *__restrict__ air) {
    __shared__ float row[WIDTH];
    int first = blockIdx.x * WIDTH;
#pragma unroll
    for (int k = 0, i = threadIdx.x; k < WIDTH / 256; k++, i += 256) row[i] = heat[first + i] * heat[first + i];
    __syncthreads();
#pragma unroll
    for (int k = 0, i = threadIdx.x; k < WIDTH / 256; k++, i += 256) air[first + i] = 0.25f + 0.5f * row[WIDTH - 1 - i] + 0.125f * row[i / 2];
}

static void batch(int steps) {
    while (steps--) {
        sweep<<<COLUMNS / 128, 128>>>(air, heat);
        mirror<<<COLUMNS / WIDTH * LEVELS, 256>>>(heat, air);
    }
    finish();
}

int main() {
    air = noisy<float>(LEVELS * COLUMNS, 0), heat = zeros<float>(LEVELS * COLUMNS);
    double ms = ms_per_step(batch, 20);
    report("scratch", ms, checksum(air, LEVELS * COLUMNS));
}
