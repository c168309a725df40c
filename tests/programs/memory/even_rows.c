// Rows that lie evenly on the device are one array to the kernel, until the host changes the table.
// test: parallel 9 10
#include <stdio.h>
#include <stdlib.h>

enum { N = 600 };
static void add(int **to, int **from) {
#pragma acc parallel loop collapse(2) present(to[0:N][0:N], from[0:N][0:N])
    for (int j = 1; j < N; j++)
        for (int i = 0; i < N; i++) to[j][i] = (to[j][i] + from[j - 1][N - 1 - i]) % 1013;
}

int main(void) {
    int **a = malloc(N * sizeof *a), **b = malloc(N * sizeof *b);
    for (int j = 0; j < N; j++) {
        a[j] = malloc(N * sizeof **a), b[j] = malloc(N * sizeof **b);
        for (int i = 0; i < N; i++) a[j][i] = i * j % 31, b[j][i] = i + j;
    }
#pragma acc data copy(a[0:N][0:N], b[0:N][0:N])
    for (int step = 0; step < 12; step++) {
        add(a, b), add(b, a);
        if (step == 7) {
            int *row = a[3];
            a[3] = a[400], a[400] = row;
        }
    }
    long sum = 0;
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++) sum += (long) a[j][i] * (j % 5) + b[j][i];
    printf("%ld\n", sum);
}
