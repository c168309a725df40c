/* From a region's second launch on, large neighbouring loops are fused, unless this launch's pointers forbid it. */
// test: parallel 13 14 15
#include <stdio.h>
#include <stdlib.h>

enum { N = 400000 };

static long step(long *a, long *b, const long *seen, int n, long t) {
    long sum = 0;
    int i;
#pragma acc kernels present(a[0:n], b[0:n], seen[0:n])
    {
        for (i = 0; i < n; i++) a[i] = (a[i] * 3 + t + i) % 1009;
        for (i = 0; i < n; i++) b[i] = a[i] + seen[i];
        for (i = 0; i < n; i++) sum += b[i] % (i % 5 + 2);
    }
    return sum + i;
}

int main(void) {
    long *a = calloc(N + 1, sizeof *a), *b = calloc(N, sizeof *b), *c = calloc(N, sizeof *c);
#pragma acc data copyin(a[0:N + 1], b[0:N], c[0:N])
    for (int t = 0; t < 7; t++) printf("%ld\n", step(a, b, t == 4 ? a + 1 : c, N, t));
}
