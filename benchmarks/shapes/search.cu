#include "../yardstick/bench.cuh"

static int n = 4000000, *first, *edges, *level, *more;

__global__ void start(int *first, int *edges, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n) first[i] = 6 * i - (i ? (int)(5 * noise(i)) : 0);
    if (i < 6 * n) edges[i] = (int)(n * (double)noise(i + 1));
}

__global__ void clear(int *level, int n) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v < n) level[v] = v == 0 ? 0 : -1;
}

__global__ void expand(const int *__restrict__ first, const int *__restrict__ edges, int *level, int *more, int depth, int n) {
    int v = blockIdx.x * blockDim.x + threadIdx.x, found = 0;
    if (v < n && level[v] == depth)
        for (int e = first[v], end = first[v + 1]; e < end; e++)
            if (level[edges[e]] < 0) level[edges[e]] = depth + 1, found = 1;
    if (__syncthreads_or(found) && threadIdx.x == 0) *more = 1;
}

static void batch(int steps) {
    static int *seen = pinned<int>();
    while (steps--) {
        clear<<<blocks(n, 256), 256>>>(level, n);
        *seen = 1;
        for (int depth = 0; *seen; depth++) {
            CHECK(cudaMemsetAsync(more, 0, sizeof *more));
            expand<<<blocks(n, 256), 256>>>(first, edges, level, more, depth, n);
            CHECK(cudaMemcpyAsync(seen, more, sizeof *more, cudaMemcpyDeviceToHost));
            finish();
        }
    }
}

int main() {
    first = zeros<int>(n + 1), edges = zeros<int>(6 * n), level = zeros<int>(n), more = zeros<int>(1);
    start<<<blocks(6 * n, 256), 256>>>(first, edges, n);
    double ms = ms_per_step(batch, 10);
    report("search", ms, checksum(level, n));
}
