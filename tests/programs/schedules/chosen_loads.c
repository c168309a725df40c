// A load that is chosen from two arrays sees what was just stored in one of them. NVIDIA's compilers lose that store
// if they are told that the arrays are unaliased.
// test: devices opencl cuda tornado

#include <stdio.h>

enum { N = 500 };

int main(int argc, char **argv) {
    static double in[N + 1], out[N];
    int shift = argc - 1;
    double sum = 0;
    for (int i = 0; i <= N; i++) in[i] = i % 3 ? i : 0;
#pragma acc parallel loop copyin(in) copy(out)
    for (int i = 0; i < N; i++) {
        out[i] = in[i] + 1;
        out[i] = 2 * (in[i] == 0 ? in[i + 1] : out[i + shift * (int)in[i]]);
    }
    for (int i = 0; i < N; i++) sum += out[i];
    printf("%.0f\n", sum);
}
