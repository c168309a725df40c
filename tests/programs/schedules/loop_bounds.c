// Bounds that are floating, twofold, or in memory.
// test: parallel 15 19 25 30 34 37
// test(opencl): parallel 38
// test: devices opencl multicore cuda tornado
#include <math.h>
#include <stdio.h>

enum { N = 3000, ROWS = 40 };
static int a[N], start[ROWS + 1], sums[ROWS];

static void bounds(int n, double length) {
    long count = 0;
    int last = 0;
#pragma acc parallel loop reduction(+:count)
    for (long i = 0; i < 1e5; i++) count += i % 3;
    printf("%ld\n", count);

#pragma acc parallel loop reduction(max:last)
    for (int i = 1; i <= sqrt(n); i++) last = i > last ? i : last;
    printf("%d\n", last);

    for (int step = 0; step < 6; step++, length -= step % 2 * 0.75) {
        count = 0;
#pragma acc kernels
        for (unsigned i = 0; i < length; i++) count++;
        printf("%ld ", count);
    }
    for (int block = 0; block < n; block += 1024) {
#pragma acc parallel loop
        for (int i = block; i < block + 1024 && i < n; i++) a[i] += i % 7;
    }
#pragma acc kernels
    {
        for (int i = 0; i <= ROWS; i++) start[i] = i * i;
    }
#pragma acc kernels
    for (int i = 0; i < ROWS; i++)
        for (int k = start[i]; k < start[i + 1]; k++) sums[i] += a[k];
    printf("%d %d\n", sums[1], sums[ROWS - 1]);
}

static void shrink(int *limit, int *out) {
#pragma acc kernels copy(limit[0:ROWS])
    for (int i = 0; i < 2; i++) for (int k = 0; k < limit[i]; k++) out[i]--;
}

int main(void) {
    bounds(N - 84, 1000.5);
    // Here the stores do reach the bound.
    shrink(sums, sums);
    printf("%d %d\n", sums[0], sums[1]);
}
