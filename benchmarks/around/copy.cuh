/* What upload.cu and download.cu share. */
#include "../yardstick/bench.cuh"

static int n;
static double *host, *device;

static void batch(int steps) {
    while (steps--) CHECK(cudaMemcpy(TO, FROM, n * sizeof *host, cudaMemcpyDefault));
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 1 << 26);
    CHECK(cudaMallocHost(&host, n * sizeof *host));
    for (int i = 0; i < n; i++) host[i] = i % 512 ? 0 : noise(i);
    device = zeros<double>(n);
    CHECK(cudaMemcpy(device, host, n * sizeof *host, cudaMemcpyDefault));
    double ms = ms_per_step(batch, 2), sum = 0;
    for (int i = 0; i < n; i += 512) sum += host[i];
    report(NAME, ms, sum);
}
