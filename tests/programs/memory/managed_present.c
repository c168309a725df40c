// With managed memory, all heap data counts as present, so present() needs no data clause before it.
// test: options -gpu=managed
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n = 100;
    double *a = malloc(n * sizeof *a);
    for (int i = 0; i < n; i++) a[i] = i;
#pragma acc parallel loop present(a[0:n])
    for (int i = 0; i < n; i++) a[i] *= 2;
    printf("%g\n", a[n - 1]);
}
