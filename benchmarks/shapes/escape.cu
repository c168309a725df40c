#include "../yardstick/bench.cuh"

enum { MOST = 255 };
static int n = 4000;
static unsigned char *counts;

__global__ void escape(unsigned char *counts, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, count = 0;
    if (x >= n || y >= n) return;
    double a = -2 + 3.0 * x / n, b = -1.5 + 3.0 * y / n, re = 0, im = 0;
    while (count < MOST && re * re + im * im < 4) {
        double next = re * re - im * im + a;
        im = 2 * re * im + b, re = next, count++;
    }
    counts[y * n + x] = count;
}

static void batch(int steps) {
    while (steps--) escape<<<dim3(blocks(n, 8), blocks(n, 16)), dim3(8, 16)>>>(counts, n);
    finish();
}

int main() {
    counts = zeros<unsigned char>(n * n);
    double ms = ms_per_step(batch, 5);
    report("escape", ms, checksum(counts, n * n));
}
