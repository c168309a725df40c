#include "../yardstick/bench.cuh"

enum { N = 256, STRETCH = 16, AHEAD = 8 };
static double *u, *diagonal, *upper;

/* Neighbouring threads take neighbouring lines, and load a few steps ahead. */
__global__ void across(double *__restrict__ u, const double *__restrict__ diagonal, double *__restrict__ upper, int apart, int step) {
    int first = blockIdx.y * apart + blockIdx.x * blockDim.x + threadIdx.x;
    double c = 0, v = 0, a[AHEAD], b[AHEAD];
    for (int i = 0; i < N; i += AHEAD) {
        for (int k = 0; k < AHEAD; k++) a[k] = diagonal[first + (i + k) * step], b[k] = u[first + (i + k) * step];
        for (int k = 0; k < AHEAD; k++) {
            double pivot = 1 / (2 + a[k] + 0.5 * c);
            upper[first + (i + k) * step] = c = -0.5 * pivot;
            u[first + (i + k) * step] = v = (1.5 * b[k] + 0.5 * v) * pivot;
        }
    }
    v = 0;
    for (int i = N - 1; i >= 0; i -= AHEAD) {
        for (int k = 0; k < AHEAD; k++) a[k] = upper[first + (i - k) * step], b[k] = u[first + (i - k) * step];
        for (int k = 0; k < AHEAD; k++) u[first + (i - k) * step] = v = b[k] - a[k] * v;
    }
}

/* A warp takes 32 lines, and moves a stretch of each through shared memory. */
__global__ void along(double *__restrict__ u, const double *__restrict__ diagonal, double *__restrict__ upper) {
    __shared__ double a[32][STRETCH + 1], b[32][STRETCH + 1];
    int t = threadIdx.x, first = (blockIdx.x * 32 + t / STRETCH) * N + t % STRETCH;
#define CELLS(statement) _Pragma("unroll") for (int r = 0; r < 32; r += 32 / STRETCH) { \
        double &x = a[r + t / STRETCH][t % STRETCH], &y = b[r + t / STRETCH][t % STRETCH]; int at = first + r * N + i; statement; } __syncwarp();
    double c = 0, v = 0;
    for (int i = 0; i < N; i += STRETCH) {
        CELLS((x = diagonal[at], y = u[at]))
        for (int k = 0; k < STRETCH; k++) {
            double pivot = 1 / (2 + a[t][k] + 0.5 * c);
            a[t][k] = c = -0.5 * pivot;
            b[t][k] = v = (1.5 * b[t][k] + 0.5 * v) * pivot;
        }
        __syncwarp();
        CELLS((upper[at] = x, u[at] = y))
    }
    v = 0;
    for (int i = N - STRETCH; i >= 0; i -= STRETCH) {
        CELLS((x = upper[at], y = u[at]))
        for (int k = STRETCH - 1; k >= 0; k--) b[t][k] = v = b[t][k] - a[t][k] * v;
        __syncwarp();
        CELLS(((void)x, u[at] = y))
    }
}

static void batch(int steps) {
    while (steps--) {
        along<<<N * N / 32, 32>>>(u, diagonal, upper);
        across<<<dim3(N / 128, N), 128>>>(u, diagonal, upper, N * N, N);
        across<<<dim3(N / 128, N), 128>>>(u, diagonal, upper, N, N * N);
    }
    finish();
}

int main() {
    u = noisy<double>(N * N * N, 0), diagonal = noisy<double>(N * N * N, 1), upper = zeros<double>(N * N * N);
    double ms = ms_per_step(batch, 5);
    report("lines", ms, checksum(u, N * N * N));
}
