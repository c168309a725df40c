// Two disjoint sections of one array are mapped apart, and a list of indices leads into the second.
// Those elements change, and no other array does.
#include <stdio.h>
#include <stdlib.h>

enum { N = 64 };

int main(void) {
    double *a = calloc(3 * N, sizeof *a), *b = calloc(N, sizeof *b), *c = calloc(N, sizeof *c);
    int where[N], set = 0, damaged = 0;
    for (int i = 0; i < N; i++) where[i] = 2 * N + i;
    double *tail = a + 2 * N;
#pragma acc data copy(a[0:N], b[0:N], c[0:N], tail[0:N])
#pragma acc parallel loop copyin(where)
    for (int i = 0; i < N; i++) a[where[i]] = 1;
    for (int i = 0; i < N; i++) set += tail[i] == 1, damaged += b[i] != 0 || c[i] != 0;
    printf("%d %d\n", set, damaged);
}
