#include "../yardstick/bench.cuh"

enum { COLUMNS = 512, GROUPS = 528 };
static int n = 100000;
static float *table, *scaled;
static double *sums;
static float2 *moments;

__global__ void add_up(const float *__restrict__ table, double *sums, int n) {
    double sum = 0, squares = 0;
#pragma unroll 8
    for (int i = blockIdx.x; i < n; i += GROUPS) {
        float x = table[i * COLUMNS + threadIdx.x];
        sum += x, squares += x * x;
    }
    atomicAdd(&sums[threadIdx.x], sum), atomicAdd(&sums[COLUMNS + threadIdx.x], squares);
}

__global__ void conclude(double *sums, float2 *moments, int n) {
    double mean = sums[threadIdx.x] / n;
    moments[threadIdx.x] = {(float)mean, (float)sqrt(sums[COLUMNS + threadIdx.x] / n - mean * mean)};
    sums[threadIdx.x] = sums[COLUMNS + threadIdx.x] = 0;
}

__global__ void scale(float4 *__restrict__ scaled, const float4 *__restrict__ table, const float2 *__restrict__ moments) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float2 *m = moments + 4 * i % COLUMNS;
    float4 x = table[i];
    scaled[i] = {fabsf(x.x - m[0].x) / m[0].y, fabsf(x.y - m[1].x) / m[1].y, fabsf(x.z - m[2].x) / m[2].y, fabsf(x.w - m[3].x) / m[3].y};
}

static void batch(int steps) {
    while (steps--) {
        add_up<<<GROUPS, COLUMNS>>>(table, sums, n);
        conclude<<<1, COLUMNS>>>(sums, moments, n);
        scale<<<n * COLUMNS / 1024, 256>>>((float4 *)scaled, (float4 *)table, moments);
    }
    finish();
}

int main() {
    table = noisy<float>(n * COLUMNS, 1), scaled = zeros<float>(n * COLUMNS), sums = zeros<double>(2 * COLUMNS), moments = zeros<float2>(COLUMNS);
    double ms = ms_per_step(batch, 10);
    report("columns", ms, checksum(scaled, n * COLUMNS));
}
