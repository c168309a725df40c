/* Arrays that are newer on the device than on the host. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 14 };

static void advance(int *a) {
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop copy(a[0:N])
        for (int i = 0; i < N; i++) a[i] = (a[i] * 3 + i + 1) % 10007;
    }
}

static int *fresh(void) {
    int *a = (int *) calloc(N, sizeof *a);
    advance(a);
    return a;
}

/* Shows what was read of an array, and whether the device has seen what was written. */
static void show(const char *name, int *a, long seen) {
    advance(a);
    printf("%s %ld %d\n", name, seen, a[9]);
}
