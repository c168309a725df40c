// The first call runs in parallel. The second overlaps, so it runs in order, and the user is told why.
// prints: 1998 999
#include <stdio.h>

static void step(double *out, double *in, int n) {
#pragma acc kernels
    for (int i = 0; i < n; i++) out[i] = in[i] + 1;
}

int main(void) {
    static double a[1000], b[1000], c[1000];
    for (int i = 0; i < 1000; i++) a[i] = 2 * i - 1;
    step(b, a, 1000);
    step(c + 1, c, 999);
    printf("%g %g\n", b[999], c[999]);
}
// test: parallel 7
// test(separate): warning 6: has no data clause
// test(opencl,multicore,cuda,tornado): warning 7: `out` and `in` overlap in memory
