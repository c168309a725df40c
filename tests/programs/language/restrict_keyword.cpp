// PGI's C++ compiler took C's `restrict` without a flag.
#include <cstdio>

static void twice(int n, const float *restrict x, float *restrict);

int main() {
    float x[100], y[100];
    for (int i = 0; i < 100; i++) x[i] = i;
    twice(100, x, y);
    std::printf("%g\n", y[99]);
}

static void twice(int n, const float *restrict x, float *const restrict y) {
#pragma acc kernels copyin(x[0:n]) copyout(y[0:n])
    for (int i = 0; i < n; i++) y[i] = 2 * x[i];
}
