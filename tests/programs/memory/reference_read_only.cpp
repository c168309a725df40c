// The factor is a reference to the input's first element. The region only reads it, and must still reach the whole input.
#include <cstdio>

static void scale(double *out, const double *in, int n, const double &factor) {
#pragma acc parallel loop copyin(in[0:n]) copyout(out[0:n])
    for (int i = 0; i < n; i++) out[i] = in[i] * factor;
}

int main() {
    static double in[100], out[100];
    for (int i = 0; i < 100; i++) in[i] = i + 2;
    scale(out, in, 100, in[0]);
    std::printf("%g %g\n", out[0], out[99]);
}
