/* Red and black sweeps in place: an inner loop in steps of two, from a start that depends on the row. */
#include "../yardstick/bench.h"

static int n;
static double *u, *f;

static void batch(int steps) {
    while (steps--)
        for (int colour = 0; colour < 2; colour++) {
#pragma acc parallel loop gang present(u, f)
            for (int j = 1; j < n - 1; j++)
#pragma acc loop vector
                for (int i = 1 + (j + colour) % 2; i < n - 1; i += 2)
                    u[j * n + i] = 0.25 * (u[j * n + i - 1] + u[j * n + i + 1] + u[(j - 1) * n + i] + u[(j + 1) * n + i] + f[j * n + i]);
        }
}

int main(int argc, char **argv) {
    n = size_argument(argc, argv, 4096);
    u = malloc(sizeof *u * n * n), f = malloc(sizeof *f * n * n);
    double ms, sum = 0;
#pragma acc data create(u[0:n * n], f[0:n * n])
    {
#pragma acc parallel loop
        for (int i = 0; i < n * n; i++) u[i] = noise(i + 1), f[i] = noise(i + 2);
        ms = ms_per_step(batch, 10);
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < n * n; i++) sum += u[i] * (1 + i % 7);
    }
    report("redblack", ms, sum);
}
