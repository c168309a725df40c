#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n = 100, **rows = malloc(n * sizeof *rows), sum = 0;
    double half = 0;
    for (int j = 0; j < n; j++) rows[j] = calloc(n, sizeof **rows);
#pragma acc data copy(rows[0:n][0:n])
    {
#pragma acc parallel loop collapse(2) reduction(+:sum)
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++) sum += rows[j][i] += i + j;
#pragma acc parallel loop reduction(+:half)
        for (int j = 0; j < n; j++) half += rows[j][j]++ / 4.0;
    }
    printf("%d %g %d\n", sum, half, rows[99][99]);
}
