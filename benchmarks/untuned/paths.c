/* All shortest paths, after Floyd and Warshall: a conditional update in place, launched once for each vertex. */
#include "../yardstick/bench.h"

static int n, *distance;

static void batch(int steps) {
    while (steps--) {
#pragma acc parallel loop present(distance)
        for (int i = 0; i < n * n; i++) distance[i] = i / n == i % n ? 0 : 1 + (int)(1000 * noise(i + 1));
        for (int k = 0; k < n; k++) {
#pragma acc parallel loop collapse(2) present(distance)
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++) {
                    int through = distance[i * n + k] + distance[k * n + j];
                    if (through < distance[i * n + j]) distance[i * n + j] = through;
                }
        }
    }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 2048);
    distance = malloc(sizeof *distance * n * n);
    double ms, sum = 0;
#pragma acc data copyout(distance[0:n * n])
    ms = ms_per_step(batch, 1);
    for (int i = 0; i < n * n; i++) sum += (double)distance[i] * (1 + i % 7);
    report("paths", ms, sum);
}
