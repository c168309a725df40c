#include "../yardstick/bench.cuh"

enum { R = 2, W = 2 * R + 1, X = 64, Y = 32, ROWS = 8 };
static int n = 4096;
static float *image, *blurred;
__constant__ float filter[W][W];

__global__ void convolve(float *__restrict__ out, const float *__restrict__ in, int n) {
    __shared__ float tile[Y + 2 * R][X + 2 * R];
    int left = blockIdx.x * X, top = blockIdx.y * Y;
    for (int i = threadIdx.y * X + threadIdx.x; i < (Y + 2 * R) * (X + 2 * R); i += X * Y / ROWS) {
        int v = i / (X + 2 * R), u = i % (X + 2 * R);
        tile[v][u] = in[min(max(top + v - R, 0), n - 1) * n + min(max(left + u - R, 0), n - 1)];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < ROWS; k++) {
        int y = threadIdx.y * ROWS + k;
        float sum = 0;
#pragma unroll
        for (int i = 0; i < W * W; i++) sum += filter[i / W][i % W] * tile[y + i / W][threadIdx.x + i % W];
        out[(top + y) * n + left + threadIdx.x] = sum;
    }
}

static void batch(int steps) {
    dim3 grid(n / X, n / Y), block(X, Y / ROWS);
    for (; steps > 0; steps -= 2) convolve<<<grid, block>>>(blurred, image, n), convolve<<<grid, block>>>(image, blurred, n);
    finish();
}

int main() {
    float weights[W * W];
    for (int i = 0; i < W * W; i++) weights[i] = (1 + i % 2) / 37.0f;
    CHECK(cudaMemcpyToSymbol(filter, weights, sizeof weights));
    image = noisy<float>(n * n, 1), blurred = zeros<float>(n * n);
    double ms = ms_per_step(batch, 20);
    report("blur", ms, checksum(image, n * n));
}
