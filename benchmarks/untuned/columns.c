/* Each column of a tall table is scaled to a mean of 0 and a variance of 1. */
#include <math.h>
#include "../yardstick/bench.h"

enum { COLUMNS = 512 };
static int n;
static float *table, *scaled, mean[COLUMNS], deviation[COLUMNS];

static void batch(int steps) {
    while (steps--) {
#pragma acc parallel loop present(table, mean, deviation)
        for (int j = 0; j < COLUMNS; j++) {
            double sum = 0, squares = 0;
#pragma acc loop reduction(+:sum, squares)
            for (int i = 0; i < n; i++) sum += table[i * COLUMNS + j], squares += table[i * COLUMNS + j] * table[i * COLUMNS + j];
            mean[j] = sum / n, deviation[j] = sqrt(squares / n - sum / n * sum / n);
        }
#pragma acc parallel loop collapse(2) present(table, scaled, mean, deviation)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < COLUMNS; j++) scaled[i * COLUMNS + j] = fabsf(table[i * COLUMNS + j] - mean[j]) / deviation[j];
    }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 100000);
    table = malloc(sizeof *table * n * COLUMNS), scaled = malloc(sizeof *scaled * n * COLUMNS);
    double ms, sum = 0;
#pragma acc data create(table[0:n * COLUMNS], scaled[0:n * COLUMNS], mean, deviation)
    {
#pragma acc parallel loop
        for (int i = 0; i < n * COLUMNS; i++) table[i] = noise(i + 1);
        ms = ms_per_step(batch, 10);
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < n * COLUMNS; i++) sum += (double)scaled[i] * (1 + i % 7);
    }
    report("columns", ms, sum);
}
