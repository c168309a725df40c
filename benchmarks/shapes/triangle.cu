#include "../yardstick/bench.cuh"

enum { N = 4096, DEPTH = 256, TILE = 64, STEPS = 16 };
static float *a, *gram, *distance;

/* A block takes 64 by 64 results, and a thread 4 by 4. */
__global__ void products(const float *__restrict__ a, float *__restrict__ gram) {
    if (blockIdx.x > blockIdx.y) return;
    __shared__ __align__(16) float left[STEPS][TILE + 4], right[STEPS][TILE + 4];
    int t = threadIdx.x, i0 = blockIdx.y * TILE, j0 = blockIdx.x * TILE;
    float sum[4][4] = {};
    for (int k0 = 0; k0 < DEPTH; k0 += STEPS) {
        float4 l = *(const float4 *)&a[(i0 + t / 4) * DEPTH + k0 + t % 4 * 4], r = *(const float4 *)&a[(j0 + t / 4) * DEPTH + k0 + t % 4 * 4];
        __syncthreads();
        for (int k = 0; k < 4; k++) left[t % 4 * 4 + k][t / 4] = (&l.x)[k], right[t % 4 * 4 + k][t / 4] = (&r.x)[k];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < STEPS; k++) {
            float4 x = *(float4 *)&left[k][t / 16 * 4], y = *(float4 *)&right[k][t % 16 * 4];
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++) sum[i][j] += (&x.x)[i] * (&y.x)[j];
        }
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            int row = i0 + t / 16 * 4 + i, column = j0 + t % 16 * 4 + j;
            if (column <= row) gram[row * N + column] = sum[i][j];
        }
}

__global__ void distances(const float *__restrict__ gram, float *__restrict__ distance) {
    if (blockIdx.x < blockIdx.y) return;
    __shared__ float tile[32][33];
    int i0 = blockIdx.y * 32, j0 = blockIdx.x * 32, x = threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += 8) tile[y][x] = gram[(j0 + y) * N + i0 + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        if (j0 + x > i0 + y) distance[(i0 + y) * N + j0 + x] = 2 * DEPTH - 2 * tile[x][y];
}

static void batch(int steps) {
    while (steps--) {
        products<<<dim3(N / TILE, N / TILE), 256>>>(a, gram);
        distances<<<dim3(N / 32, N / 32), dim3(32, 8)>>>(gram, distance);
    }
    finish();
}

int main() {
    a = noisy<float>(N * DEPTH, 0), gram = zeros<float>(N * N), distance = zeros<float>(N * N);
    double ms = ms_per_step(batch, 5);
    report("triangle", ms, checksum(distance, N * N));
}
