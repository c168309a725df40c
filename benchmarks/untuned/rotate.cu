#include "../yardstick/bench.cuh"

static int n = 8192;
static unsigned char *image, *rotated;

__global__ void start(unsigned char *image) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    image[i] = 256 * noise(i + 1);
}

__device__ unsigned char sample(const unsigned char *__restrict__ image, int x, int y, int n) {
    float u = 0.75f * (x - n / 2) + 0.625f * (y - n / 2) + n / 2, v = 0.75f * (y - n / 2) - 0.625f * (x - n / 2) + n / 2;
    if (!(u >= 0 && v >= 0 && u < n - 1 && v < n - 1)) return 0;
    const unsigned char *at = image + (int)v * n + (int)u;
    float right = u - (int)u, down = v - (int)v;
    return (1 - down) * ((1 - right) * at[0] + right * at[1]) + down * ((1 - right) * at[n] + right * at[n + 1]);
}

/* A warp takes a square of pixels, which is a square in the image too. */
__global__ void turn(uchar4 *__restrict__ rotated, const unsigned char *__restrict__ image, int n) {
    int x = 4 * (blockIdx.x * blockDim.x + threadIdx.x), y = blockIdx.y * blockDim.y + threadIdx.y;
    rotated[(y * n + x) / 4] = {sample(image, x, y, n), sample(image, x + 1, y, n), sample(image, x + 2, y, n), sample(image, x + 3, y, n)};
}

static void batch(int steps) {
    while (steps--) turn<<<dim3(n / 16, n / 64), dim3(4, 64)>>>((uchar4 *)rotated, image, n);
    finish();
}

int main() {
    image = zeros<unsigned char>(n * n), rotated = zeros<unsigned char>(n * n);
    start<<<n * n / 256, 256>>>(image);
    double ms = ms_per_step(batch, 10);
    report("rotate", ms, checksum(rotated, n * n));
}
