#include "../yardstick/bench.cuh"

enum { G = 1024 };
static int n = 8000000;
static float4 *particles;
static float *density;

__global__ void start(float4 *particles, int n) {
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p < n) particles[p] = {G * noise(4 * p), G * noise(4 * p + 1), noise(4 * p + 2), noise(4 * p + 3)};
}

__global__ void push(float4 *particles, float *density, int n) {
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= n) return;
    float4 q = particles[p];
    q.x += q.z, q.y += q.w;
    if (q.x >= G) q.x -= G;
    if (q.y >= G) q.y -= G;
    particles[p] = q;
    int i = q.x, j = q.y;
    float right = q.x - i;
    atomicAdd(&density[j * G + i], 1 - right);
    atomicAdd(&density[j * G + (i + 1) % G], right);
}

static void batch(int steps) {
    while (steps--) {
        CHECK(cudaMemsetAsync(density, 0, G * G * sizeof *density));
        push<<<blocks(n, 256), 256>>>(particles, density, n);
    }
    finish();
}

int main() {
    particles = zeros<float4>(n), density = zeros<float>(G * G);
    start<<<blocks(n, 256), 256>>>(particles, n);
    double ms = ms_per_step(batch, 10);
    report("deposit", ms, checksum(density, G * G));
}
