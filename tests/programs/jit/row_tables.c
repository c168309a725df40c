// Arrays of pointers under `kernels`: parallel where the rows are apart at the launch, and in order where they are not.
// test(multicore,opencl,cuda,tornado): parallel 24 30 55
// test(multicore,opencl,cuda,tornado): warning 0: its rows overlap
// test(separate): warning 0: has no data clause
// test(separate): warning 0: holds pointers
#include <stdio.h>
#include <stdlib.h>

enum { N = 40 };

struct bag { int count; long *items; long total; };

static long **matrix(void) {
    long **m = malloc(N * sizeof *m);
    for (int i = 0; i < N; i++) {
        m[i] = malloc(N * sizeof **m);
        for (int j = 0; j < N; j++) m[i][j] = i * 7 + j;
    }
    return m;
}

static void shift(long **to, long **from) {
#pragma acc kernels
    for (int i = 1; i < N; i++)
        for (int j = 0; j < N; j++) to[i][j] += from[i - 1][j];
}

static void bump(long **m) {
#pragma acc kernels
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) m[i][j] = (m[i][j] * 3 + i) % 1009;
}

static long sum(long **m) {
    long total = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) total += m[i][j] * (i + 2 * j);
    return total;
}

int main(void) {
    long **a = matrix(), **b = matrix();
    for (int round = 0; round < 3; round++) shift(a, b), bump(a);
    printf("%ld\n", sum(a));

    for (int i = 0; i < N; i++) b[i] = a[i];
    shift(a, b);
    for (int i = 1; i < N; i++) a[i] = a[0];
    bump(a);
    printf("%ld %ld\n", sum(a), sum(b));

    struct bag *bags = malloc(N * sizeof *bags);
    for (int i = 0; i < N; i++) bags[i] = (struct bag){i, b[i], 0};
#pragma acc kernels
    for (int i = 0; i < N; i++)
        for (int k = 0; k < bags[i].count; k++) bags[i].total += bags[i].items[k]++;
    printf("%ld %ld\n", bags[N - 1].total, sum(b));
}
