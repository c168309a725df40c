#include "../yardstick/bench.cuh"

enum { MOST = 48 };
static int n = 1 << 20, *counts, *neighbours;
static float4 *particles;
static float *force;

__global__ void start(float4 *particles, int *counts, int *neighbours, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    particles[i] = {noise(4 * i), noise(4 * i + 1), noise(4 * i + 2), noise(4 * i + 3)};
    counts[i] = MOST - (int)(16 * noise(i + 7));
    for (int k = 0; k < MOST; k++) neighbours[k * n + i] = (i + 1 + (int)(200 * noise(k * n + i))) % n;
}

__global__ void pull(const float4 *__restrict__ particles, const int *__restrict__ counts, const int *__restrict__ neighbours,
                     float *__restrict__ force, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, count = counts[i];
    float4 own = particles[i];
    float fx = 0, fy = 0, fz = 0;
#pragma unroll 4
    for (int k = 0; k < count; k++) {
        float4 other = particles[neighbours[k * n + i]];
        float dx = own.x - other.x, dy = own.y - other.y, dz = own.z - other.z, square = dx * dx + dy * dy + dz * dz + 0.1f;
        if (square < 0.8f) {
            float strength = own.w * other.w / (square * square);
            fx += strength * dx * dx, fy += strength * dy * dy, fz += strength * dz * dz;
        }
    }
    force[3 * i] = fx, force[3 * i + 1] = fy, force[3 * i + 2] = fz;
}

static void batch(int steps) {
    while (steps--) pull<<<n / 256, 256>>>(particles, counts, neighbours, force, n);
    finish();
}

int main() {
    particles = zeros<float4>(n), force = zeros<float>(3 * n), counts = zeros<int>(n), neighbours = zeros<int>(MOST * n);
    start<<<n / 256, 256>>>(particles, counts, neighbours, n);
    double ms = ms_per_step(batch, 10);
    report("forces", ms, checksum(force, 3 * n));
}
