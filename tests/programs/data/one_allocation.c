// Arrays that are carved from one allocation, and rows of one matrix, are mapped apart and used through indices.
#include <stdio.h>
#include <stdlib.h>

enum { N = 300 };
static double m[N][N];
static int at[N];

int main(void) {
    double *w = malloc(3 * N * sizeof *w), *x = w, *y = w + N, *z = w + 2 * N;
    int from = 3, to = 100;
    for (int i = 0; i < 3 * N; i++) w[i] = i;
    for (int i = 0; i < N; i++) at[i] = i * 7 % N, m[from][i] = i, m[to][i] = 1000;

#pragma acc parallel loop copyin(x[0:N], z[0:N]) copy(y[0:N])
    for (int i = 0; i < N; i++) y[at[i]] += x[at[i]] * z[at[i]];
    printf("%g %g\n", y[1], y[N - 1]);

    // Counted from 1, z starts on the last element of y.
    double *z1 = z - 1;
#pragma acc data copyin(z[0:N]) copy(y[0:N])
#pragma acc parallel loop
    for (int i = 0; i < N; i++) y[i] = z1[at[i] + 1];
    printf("%g %g\n", y[1], y[N - 1]);

#pragma acc parallel loop copyin(m[from:1][0:N]) copy(m[to:1][0:N])
    for (int i = 0; i < N; i++) m[to][at[i]] += m[from][at[i]];
    printf("%g %g\n", m[to][1], m[to][N - 1]);

#pragma acc parallel loop copy(w[0:N]) copyin(w[2 * N:N])
    for (int i = 0; i < N; i++) w[i] += at[i] < 0 ? w[2 * N + i] : 1;
    printf("%g\n", w[N - 1]);

    // The end of x is the start of y.
    double *end = x + N;
#pragma acc parallel loop copy(y[0:N]) copyin(x[0:N])
    for (int i = 0; i < N; i++) {
        y[i] = 0;
        for (double *p = x + i; p < end; p++) y[i] += *p;
    }
    printf("%g\n", y[N - 3]);
}
