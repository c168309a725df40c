// Kernels of neighbouring regions become one where no iteration needs another's result, and only there.
// test: devices opencl cuda tornado
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000, STEPS = 12 };

static void combine(int *to, const int *from, int factor, int first, int end) {
#pragma acc parallel loop present(to[first:end - first], from[first:end - first])
    for (int i = first; i < end; i++) to[i] = (to[i] + factor * from[i]) & 1023;
}

static long total(const int *a, int n) {
    long sum = 0;
#pragma acc parallel loop reduction(+:sum) present(a[0:n])
    for (int i = 0; i < n; i++) sum += a[i];
    return sum;
}

int main(int argc, char **argv) {
    int n = N * argc, *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b), *c = malloc(n * sizeof *c);
    long sum = 0;
#pragma acc data create(a[0:n], b[0:n], c[0:n])
    {
#pragma acc parallel loop
        for (int i = 0; i < n; i++) a[i] = i % 7, b[i] = i % 5, c[i] = i % 11;
        for (int step = 0; step < STEPS; step++) {
            combine(a, c, step, 0, n);
            combine(b, a, 3, 0, n);
            sum += total(b, n);
            combine(c, b, 1, 0, n - 1);
            combine(a, c + 1, 1, 0, step < STEPS - 5 ? n - 1 : n / 2);
            combine(b, a, 2, 0, step < STEPS - 3 ? n - 1 : n / 4);
        }
        printf("%ld %ld %ld\n", sum, total(a, n), total(c, n));
    }
}
