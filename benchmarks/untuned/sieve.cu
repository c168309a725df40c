#include "../yardstick/bench.cuh"

enum { EACH = 16 };
static int n = 1 << 25, *next, *count;
static float *samples, *kept;

/* A group gathers its samples first, and takes its places with one atomic update. */
__global__ void sift(float *__restrict__ kept, const float4 *__restrict__ samples, int *next) {
    __shared__ float own[256 * EACH];
    __shared__ int found, first;
    if (threadIdx.x == 0) found = 0;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < EACH / 4; k++) {
        float4 s = samples[(blockIdx.x * (EACH / 4) + k) * 256 + threadIdx.x];
        float four[] = {s.x, s.y, s.z, s.w};
        for (float x : four)
            if (x > 0.95f) own[atomicAdd(&found, 1)] = x;
    }
    __syncthreads();
    if (threadIdx.x == 0) first = atomicAdd(next, found);
    __syncthreads();
    for (int i = threadIdx.x; i < found; i += 256) kept[first + i] = own[i];
}

static void batch(int steps) {
    while (steps--) {
        CHECK(cudaMemsetAsync(next, 0, sizeof *next));
        sift<<<n / 256 / EACH, 256>>>(kept, (float4 *)samples, next);
        CHECK(cudaMemcpyAsync(count, next, sizeof *next, cudaMemcpyDeviceToHost));
        finish();
    }
}

int main() {
    samples = noisy<float>(n, 1), kept = zeros<float>(n), next = zeros<int>(1), count = pinned<int>();
    double ms = ms_per_step(batch, 10), sum = 0;
    float *host = (float *)malloc(*count * sizeof *host);
    CHECK(cudaMemcpy(host, kept, *count * sizeof *host, cudaMemcpyDeviceToHost));
    for (int i = 0; i < *count; i++) sum += host[i];
    report("sieve", ms, sum);
}
