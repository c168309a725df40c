/* Typical regions, for the start-up cache. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int n = 256 * argc;
    double *a = calloc(n * n, sizeof *a), *b = calloc(n * n, sizeof *b), change = 0, sum = 0;
#pragma acc data copy(a[0:n * n]) create(b[0:n * n])
    {
#pragma acc parallel loop collapse(2)
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++) a[j * n + i] = b[j * n + i] = i % 7;
        for (int step = 0; step < 200; step++) {
#pragma acc kernels
            for (int j = 1; j < n - 1; j++)
                for (int i = 1; i < n - 1; i++) {
                    b[j * n + i] = 0.5 * (a[(j - 1) * n + i] + a[j * n + i + 1]);
                    change = fmax(change, fabs(b[j * n + i] - a[j * n + i]));
                }
        }
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < n * n; i++) sum += b[i];
#pragma acc update self(b[0:n])
    }
    printf("%f %f\n", change, sum);
}
