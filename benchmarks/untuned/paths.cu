#include "../yardstick/bench.cuh"

static int n = 2048, *distance;

__global__ void start(int *distance, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    distance[i] = i / n == i % n ? 0 : 1 + (int)(1000 * noise(i + 1));
}

__global__ void relax(int *distance, int n, int k) {
    int j = 4 * (blockIdx.x * blockDim.x + threadIdx.x), i = blockIdx.y;
    int to = distance[i * n + k];
    int4 from = *(int4 *)&distance[k * n + j], old = *(int4 *)&distance[i * n + j];
    int4 best = {min(old.x, to + from.x), min(old.y, to + from.y), min(old.z, to + from.z), min(old.w, to + from.w)};
    if (best.x != old.x || best.y != old.y || best.z != old.z || best.w != old.w) *(int4 *)&distance[i * n + j] = best;
}

static void batch(int steps) {
    while (steps--) {
        start<<<n * n / 256, 256>>>(distance, n);
        for (int k = 0; k < n; k++) relax<<<dim3(n / 1024, n), 256>>>(distance, n, k);
    }
    finish();
}

int main() {
    distance = zeros<int>(n * n);
    double ms = ms_per_step(batch, 1);
    report("paths", ms, checksum(distance, n * n));
}
