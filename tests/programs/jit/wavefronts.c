// A condition picks each launch's cells, so what the launches touch grows and shrinks unevenly. Only part of the array is mapped.
#include <stdio.h>
#include <stdlib.h>
enum { N = 14, CELLS = N * N * N };

int main(void) {
    unsigned *all = calloc(3 * CELLS, sizeof *all), *a = all + CELLS, sum = 0;
#pragma acc data copy(a[0:CELLS])
    for (int pass = 0; pass < 2; pass++)
        for (int front = 0; front < 3 * N - 2; front++) {
#pragma acc parallel loop collapse(2)
            for (int y = 0; y < N; y++)
                for (int x = 0; x < N; x++) {
                    int z = front - x - y, at = (z * N + y) * N + x;
                    if (z >= 0 && z < N) a[at] += 1 + (x ? a[at - 1] : 0) + (y ? 3 * a[at - N] : 0) + (z ? 5 * a[at - N * N] : 0);
                }
        }
    for (int i = 0; i < 3 * CELLS; i++) sum = sum * 31 + all[i];
    printf("%u\n", sum);
}
