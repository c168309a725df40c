#include "../yardstick/bench.cuh"

enum { Q = 9 };
static int n = 2000;
static float *now, *next;

__device__ constexpr float weight(int q) { return q == 0 ? 4.f / 9 : q < 5 ? 1.f / 9 : 1.f / 36; }

__global__ void start(float *now, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < Q * n * n) now[i] = weight(i / (n * n)) * (1 + 0.1f * noise(i));
}

__global__ void collide(const float *__restrict__ now, float *__restrict__ next, int n) {
    constexpr int cx[Q] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[Q] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    if (x >= n) return;
    int xs[3] = {x == n - 1 ? 0 : x + 1, x, x ? x - 1 : n - 1}, ys[3] = {y == n - 1 ? 0 : y + 1, y, y ? y - 1 : n - 1};
    float f[Q], density = 0, ux = 0, uy = 0;
#pragma unroll
    for (int q = 0; q < Q; q++) {
        f[q] = now[(q * n + ys[cy[q] + 1]) * n + xs[cx[q] + 1]];
        density += f[q], ux += cx[q] * f[q], uy += cy[q] * f[q];
    }
    ux /= density, uy /= density;
#pragma unroll
    for (int q = 0; q < Q; q++) {
        float along = 3 * (cx[q] * ux + cy[q] * uy);
        float rest = weight(q) * density * (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
        next[(q * n + y) * n + x] = f[q] + 1.2f * (rest - f[q]);
    }
}

static void batch(int steps) {
    while (steps--) {
        collide<<<dim3(blocks(n, 256), n), 256>>>(now, next, n);
        float *t = now;
        now = next, next = t;
    }
    finish();
}

int main() {
    now = zeros<float>(Q * n * n), next = zeros<float>(Q * n * n);
    start<<<blocks(Q * n * n, 256), 256>>>(now, n);
    double ms = ms_per_step(batch, 50);
    report("lattice", ms, checksum(now, Q * n * n));
}
