// Atomic sums of complex numbers run in parallel, in each of their forms.
// test(multicore,opencl,cuda,tornado): parallel 12
#include <complex.h>
#include <stdio.h>

int main(void) {
    double complex z[4] = {0};
    float complex w[2] = {0};
    long count[2] = {0};
    double real[2] = {0}, *end[2] = {real, real};
#pragma acc parallel loop copy(z, w, count, real)
    for (int i = 0; i < 9000; i++) {
#pragma acc atomic
        z[i % 2] = z[i % 2] + i * I;
#pragma acc atomic
        z[2 + i % 2] = z[2 + i % 2] - (2 - I);
#pragma acc atomic
        w[i % 2] = 3 - 2 * I + w[i % 2];
#pragma acc atomic
        count[i % 2] = count[i % 2] + i - 1;
#pragma acc atomic
        real[i % 2] = 0.5 + real[i % 2];
    }
#pragma acc atomic
    end[1] = end[1] + 1;
    for (int k = 0; k < 4; k++) printf("%g %g\n", creal(z[k]), cimag(z[k]));
    printf("%g %g %ld %g %td\n", crealf(w[1]), cimagf(w[1]), count[1], real[0], end[1] - end[0]);
}
