#include "../yardstick/bench.cuh"

enum { THREADS = 1 << 18, ROUNDS = 1 << 20 };

static int n;
static double *host, *device;
static float *x;
static cudaStream_t copying, computing;

__global__ void settle(float *x) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float v = noise(i);
    for (int k = 0; k < ROUNDS; k++) v = v * 0.5f + 1;
    x[i] = v;
}

static void batch(int steps) {
    while (steps--) {
        CHECK(cudaMemcpyAsync(device, host, n * sizeof *host, cudaMemcpyDefault, copying));
        settle<<<THREADS / 256, 256, 0, computing>>>(x);
        finish();
    }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 1 << 26);
    CHECK(cudaMallocHost(&host, n * sizeof *host));
    device = zeros<double>(n), x = zeros<float>(THREADS);
    CHECK(cudaStreamCreate(&copying));
    CHECK(cudaStreamCreate(&computing));
    double ms = ms_per_step(batch, 2);
    report("overlap", ms, checksum(x, THREADS));
}
