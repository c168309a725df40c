/* Typical regions, for the start-up cache. They run often enough for the JVM to learn what a launch needs compiled. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double relax(double *a, double *b, int n) {
    double change = 0;
#pragma acc kernels present(a[0:n * n], b[0:n * n])
    {
        for (int j = 1; j < n - 1; j++)
            for (int i = 1; i < n - 1; i++) {
                b[j * n + i] = 0.5 * (a[(j - 1) * n + i] + a[j * n + i + 1]);
                change = fmax(change, fabs(b[j * n + i] - a[j * n + i]));
            }
        for (int j = 1; j < n - 1; j++)
            for (int i = 1; i < n - 1; i++) a[j * n + i] = b[j * n + i];
    }
    return change;
}

static double total(const double *a, float weight, long count) {
    double sum = 0;
#pragma acc parallel loop reduction(+:sum) copyin(a[0:count])
    for (long i = 0; i < count; i++) sum += weight * a[i];
    return sum;
}

typedef struct { int n; double *cells; } Matrix;

/* Bounds that move, members that the host loads, and small data that travels with the launch. */
static int eliminate(const Matrix *m, int k) {
    double weights[4] = {k, 1, 2, 3};
    int found = 0;
#pragma acc parallel loop collapse(2)
    for (int j = k + 1; j < m->n; j++)
        for (int i = k + 1; i < m->n; i++) m->cells[j * m->n + i] -= 0.5 * m->cells[k * m->n + i];
#pragma acc parallel loop copyin(weights) copy(found)
    for (int i = k; i < m->n; i++)
        if (m->cells[k * m->n + i] > weights[i % 4]) found = 1;
    return found;
}

/* Data without a clause, which stays on the device while the host looks at parts of it. */
static double unmapped(int n) {
    float *a = calloc(n * n, sizeof *a), **rows = malloc(n * sizeof *rows);
    double seen = 0;
    for (int j = 0; j < n; j++) rows[j] = calloc(n, sizeof **rows);
    time_t start = time(NULL);
    for (int round = 0; round < 1000 && time(NULL) - start < 2; round++) {
        for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
            for (int i = 0; i < n * n; i++) a[i] += 1;
        }
        if (round % 100 == 0) {
#pragma acc data copy(rows[0:n][0:n])
            for (int step = 0; step < 20; step++) {
#pragma acc parallel loop collapse(2) present(rows[0:n][0:n])
                for (int j = 0; j < n; j++)
                    for (int i = 0; i < n; i++) rows[j][i] += 1;
            }
        }
        seen += a[round % (n * n)];
        if (round % 10 == 0) a[round] = 0;
    }
    return seen;
}

/* The other schedules, and a small array that comes back from each launch. */
static double shapes(int n) {
    float *a = calloc(n * n, sizeof *a), *b = calloc(n * n, sizeof *b);
    double seen = 0;
#pragma acc data copy(a[0:n * n], b[0:n * n])
    {
#pragma acc parallel loop collapse(2) num_gangs(n)
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++) {
                float sum = 0;
                for (int k = 0; k < n; k++) sum += a[j * n + k] * a[k * n + i];
                b[j * n + i] = sum;
            }
#pragma acc parallel loop
        for (int j = 0; j < n; j++) {
            float sum = 0, taps[4];
            for (int k = 0; k < 4; k++) taps[k] = b[k * n + j];
#pragma acc loop reduction(+:sum)
            for (int i = 0; i < n; i++) sum += b[j * n + i] * taps[i % 4];
            a[j] = sqrtf(sum);
        }
        time_t start = time(NULL);
        for (int round = 0; round < 1000 && time(NULL) - start < 2; round++) {
            double sums[80] = {0};
#pragma acc parallel loop reduction(+:sums)
            for (int i = 0; i < n; i++) sums[(int)a[i] % 80] += b[i] + round;
            seen += sums[0];
        }
    }
    return seen;
}

int main(int argc, char **argv) {
    int n = 32 * argc;
    double *a = calloc(n * n, sizeof *a), *b = calloc(n * n, sizeof *b), change = 0, sum = 0;
    time_t start = time(NULL);
#pragma acc data copy(a[0:n * n]) create(b[0:n * n])
    for (int round = 0; round < 30 && time(NULL) - start < 3; round++) {
        for (int step = 0; step < 100; step++) {
#pragma acc parallel loop collapse(2) async(1)
            for (int j = 0; j < n; j++)
                for (int i = 0; i < n; i++) a[j * n + i] = b[j * n + i] = i % 7 + step;
#pragma acc wait(1)
            change = relax(a, b, n);
            sum += total(b, 0.5f, n * n) + eliminate(&(Matrix){n, a}, step % (n - 1));
        }
#pragma acc update self(b[0:n])
    }
    printf("%f %f %f %f\n", change, sum, unmapped(4 * n), shapes(16 * n));
}
