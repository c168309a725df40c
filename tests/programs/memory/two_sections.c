// Two disjoint sections of one array are mapped apart, and a region writes both. Both change, and no other array does.
#include <stdio.h>
#include <stdlib.h>

enum { N = 64 };

int main(void) {
    double *a = calloc(3 * N, sizeof *a), *other = calloc(2 * N, sizeof *other), changed = 0;
#pragma acc enter data copyin(a[0:N])
#pragma acc enter data copyin(other[0:N], other[N:N])
#pragma acc enter data copyin(a[2 * N:N])
#pragma acc parallel loop
    for (int i = 0; i < 2 * N; i++) a[i < N ? i : i + N] = i < N ? 1 : 2;
#pragma acc exit data copyout(a[0:N], a[2 * N:N], other[0:N], other[N:N])
    for (int i = 0; i < 2 * N; i++) changed += other[i] != 0;
    printf("%g %g %g\n", a[0], a[2 * N], changed);
}
