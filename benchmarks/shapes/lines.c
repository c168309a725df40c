/* Alternating directions: Thomas' algorithm along each dimension of a cube in turn. */
#include "../yardstick/bench.h"

static int n;
static double *u, *diagonal, *upper;

#define AT(z, y, x) (((z) * n + (y)) * n + (x))
/* Solves the line whose element `i` is at `CELL(i)`. */
#define SOLVE(CELL)                                                           \
    upper[CELL(0)] = -0.5 / (2 + diagonal[CELL(0)]);                          \
    u[CELL(0)] = 1.5 * u[CELL(0)] / (2 + diagonal[CELL(0)]);                  \
    for (int i = 1; i < n; i++) {                                             \
        double pivot = 1 / (2 + diagonal[CELL(i)] + 0.5 * upper[CELL(i - 1)]); \
        upper[CELL(i)] = -0.5 * pivot;                                        \
        u[CELL(i)] = (1.5 * u[CELL(i)] + 0.5 * u[CELL(i - 1)]) * pivot;       \
    }                                                                         \
    for (int i = n - 2; i >= 0; i--) u[CELL(i)] -= upper[CELL(i)] * u[CELL(i + 1)];
#define ALONG_X(i) AT(p, q, i)
#define ALONG_Y(i) AT(p, i, q)
#define ALONG_Z(i) AT(i, p, q)

static void batch(int steps) {
    while (steps--) {
#pragma acc parallel loop collapse(2) default(present)
        for (int p = 0; p < n; p++)
            for (int q = 0; q < n; q++) { SOLVE(ALONG_X) }
#pragma acc parallel loop collapse(2) default(present)
        for (int p = 0; p < n; p++)
            for (int q = 0; q < n; q++) { SOLVE(ALONG_Y) }
#pragma acc parallel loop collapse(2) default(present)
        for (int p = 0; p < n; p++)
            for (int q = 0; q < n; q++) { SOLVE(ALONG_Z) }
    }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 256);
    int size = n * n * n;
    u = malloc(size * sizeof *u), diagonal = malloc(size * sizeof *diagonal), upper = malloc(size * sizeof *upper);
    double ms, sum = 0;
#pragma acc data create(u[0:size], diagonal[0:size], upper[0:size])
    {
#pragma acc parallel loop
        for (int i = 0; i < size; i++) u[i] = noise(i), diagonal[i] = noise(i + 1);
        ms = ms_per_step(batch, 5);
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < size; i++) sum += u[i] * (1 + i % 7);
    }
    report("lines", ms, sum);
}
