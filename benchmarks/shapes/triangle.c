/* Triangular nests: the lower half of a Gram matrix, and then the distances that follow from it. */
#include "../yardstick/bench.h"

static int n, depth = 256;
static float *a, *gram, *distance;

static void batch(int steps) {
    while (steps--) {
#pragma acc parallel loop present(a[0:n * depth], gram[0:n * n])
        for (int i = 0; i < n; i++)
#pragma acc loop
            for (int j = 0; j <= i; j++) {
                float sum = 0;
                for (int k = 0; k < depth; k++) sum += a[i * depth + k] * a[j * depth + k];
                gram[i * n + j] = sum;
            }
#pragma acc parallel loop present(gram[0:n * n], distance[0:n * n])
        for (int i = 0; i < n; i++)
#pragma acc loop
            for (int j = i + 1; j < n; j++) distance[i * n + j] = 2 * depth - 2 * gram[j * n + i];
    }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 4096);
    a = malloc(n * depth * sizeof *a), gram = malloc(n * n * sizeof *gram), distance = malloc(n * n * sizeof *distance);
    double ms, sum = 0;
#pragma acc data create(a[0:n * depth], gram[0:n * n], distance[0:n * n])
    {
#pragma acc parallel loop
        for (int i = 0; i < n * depth; i++) a[i] = noise(i);
#pragma acc parallel loop
        for (int i = 0; i < n * n; i++) distance[i] = 0;
        ms = ms_per_step(batch, 5);
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < n * n; i++) sum += (double)distance[i] * (1 + i % 7);
    }
    report("triangle", ms, sum);
}
