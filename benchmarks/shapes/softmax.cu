#include "../yardstick/bench.cuh"

enum { ROWS = 16384, COLUMNS = 4096, OWN = COLUMNS / 4 / 256 };
static float *in, *normal, *out, *gain;

/* Every thread of the block gets the result. */
template <class Op> __device__ float all_reduce(float v, float *warps, Op op) {
    for (int d = 16; d; d >>= 1) v = op(v, __shfl_xor_sync(~0u, v, d));
    if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = v;
    __syncthreads();
    v = warps[0];
    for (int w = 1; w < 8; w++) v = op(v, warps[w]);
    return v;
}

#define EACH(statement) _Pragma("unroll") for (int i = 0; i < 4 * OWN; i++) { statement; }

__device__ void load(float *x, const float *row) {
    for (int k = 0; k < OWN; k++) ((float4 *)x)[k] = ((const float4 *)row)[k * 256 + threadIdx.x];
}

__device__ void store(const float *x, float *row) {
    for (int k = 0; k < OWN; k++) ((float4 *)row)[k * 256 + threadIdx.x] = ((const float4 *)x)[k];
}

__global__ void normalise(const float *__restrict__ in, const float *__restrict__ gain, float *__restrict__ normal) {
    __shared__ float warps[2][8];
    alignas(16) float x[4 * OWN], g[4 * OWN];
    float mean = 0, variance = 0;
    auto plus = [](float a, float b) { return a + b; };
    load(x, in + (long)blockIdx.x * COLUMNS);
    EACH(mean += x[i])
    mean = all_reduce(mean, warps[0], plus) / COLUMNS;
    EACH(variance += (x[i] - mean) * (x[i] - mean))
    float scale = 1 / sqrtf(all_reduce(variance, warps[1], plus) / COLUMNS + 1e-5f);
    load(g, gain);
    EACH(x[i] = (x[i] - mean) * scale * g[i])
    store(x, normal + (long)blockIdx.x * COLUMNS);
}

__global__ void softmax(const float *__restrict__ normal, float *__restrict__ out) {
    __shared__ float warps[2][8];
    alignas(16) float x[4 * OWN];
    float most = -1e30f, total = 0;
    load(x, normal + (long)blockIdx.x * COLUMNS);
    EACH(most = fmaxf(most, x[i]))
    most = all_reduce(most, warps[0], [](float a, float b) { return fmaxf(a, b); });
    EACH(total += x[i] = expf(x[i] - most))
    total = all_reduce(total, warps[1], [](float a, float b) { return a + b; });
    EACH(x[i] /= total)
    store(x, out + (long)blockIdx.x * COLUMNS);
}

__global__ void square(float *p) { p[blockIdx.x * 256 + threadIdx.x] *= p[blockIdx.x * 256 + threadIdx.x]; }

static void batch(int steps) {
    while (steps--) {
        normalise<<<ROWS, 256>>>(in, gain, normal);
        softmax<<<ROWS, 256>>>(normal, out);
    }
    finish();
}

int main() {
    in = noisy<float>(ROWS * COLUMNS, 0), gain = noisy<float>(COLUMNS, 7);
    normal = zeros<float>(ROWS * COLUMNS), out = zeros<float>(ROWS * COLUMNS);
    double ms = ms_per_step(batch, 20);
    square<<<ROWS * COLUMNS / 256, 256>>>(out);
    report("softmax", ms, checksum(out, ROWS * COLUMNS));
}
