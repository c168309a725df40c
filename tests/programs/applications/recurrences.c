// Published benchmarks put `acc loop` on loops that depend on earlier iterations. Those run in order, and the others do not.
// test: devices opencl multicore
// test: warning 22: one iteration writes an element of `x` (line 25) that another reads (line 24)
// test: warning 32: which is a race with other compilers
// test: sequential 22 32
// test: parallel 24 30 37
#include <stdio.h>

enum { N = 24 };
static int lower[N][N], x[N], sums[N][N], cost[N][N];

int main(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            lower[i][j] = i == j ? 1 : (i + j) % 3 - 1;
            cost[i][j] = i == j ? 0 : 1 + (i * 7 + j * j) % 19;
        }
#pragma acc parallel
    {
        // Forward substitution.
#pragma acc loop
        for (int i = 0; i < N; i++) {
            int rest = 0;
            for (int j = 0; j < i; j++) rest += lower[i][j] * x[j];
            x[i] = (i - rest) % 100;
        }
    }
    // Only the inner loop has a recurrence.
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
#pragma acc loop
        for (int j = 2; j < N; j++) sums[i][j] = sums[i][j - 2] + cost[i][j];
    // Every iteration reads the pivot's row, which its own iteration writes unchanged.
    for (int k = 0; k < N; k++) {
        int (*c)[N] = cost;
#pragma acc parallel loop copy(c[0:N])
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) c[i][j] = c[i][k] + c[k][j] < c[i][j] ? c[i][k] + c[k][j] : c[i][j];
    }
    printf("%d %d %d\n", x[N - 1], sums[5][N - 1], cost[3][17]);
}
