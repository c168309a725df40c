// What inner loops and atomic constructs leave in variables that were declared outside the region.
// test(multicore,opencl,cuda,tornado): parallel 15 24 33 38
// test(multicore,opencl,cuda,tornado): warning 45: no device has this atomic operation
// test(multicore): sequential 57
// test(opencl): parallel 57
#include <complex.h>
#include <stdio.h>
enum { N = 100 };
static int a[N][N], y[N];
int main(void) {
    int i, j, sum = -1;
    for (i = 0; i < N * N; i++) a[i / N][i % N] = i % 17;

#pragma acc kernels
    for (i = 0; i < N; i++) {
        sum = 0;
        for (j = 0; j < N; j++) sum += a[i][j];
        y[i] = sum;
    }
    printf("%d %d\n", y[7], sum);

    sum = -1;
#pragma acc parallel loop gang
    for (i = 0; i < N; i++) {
        sum = i;
#pragma acc loop vector reduction(+ : sum)
        for (j = 0; j < N; j++) sum += a[i][j];
        y[i] = sum;
    }
    struct { long sum; int most; } all = {5, 0};
    double complex z[4] = {0};
#pragma acc kernels
    for (i = 0; i < N; i++) {
        all.sum += y[i];
        all.most = y[i] > all.most ? y[i] : all.most;
    }
#pragma acc parallel loop
    for (i = 0; i < N; i++) {
#pragma acc atomic
        z[i % 4] -= i + 2 * I;
    }
    long double total = 0;
    float complex turn = 1;
#pragma acc parallel loop copy(total, turn)
    for (i = 0; i < N + 1; i++) {
#pragma acc atomic
        total += i;
#pragma acc atomic
        turn *= I;
    }
    printf("%d %d %ld %d %g %g %Lg %g\n", y[7], sum, all.sum, all.most, creal(z[1]), cimag(z[1]), total, cimagf(turn));

    sum = 8;
#pragma acc serial reduction(+ : sum)
    for (i = 0; i < 3; i++) y[i] = sum++;
#pragma acc parallel loop device_type(multicore) seq device_type(*) gang
    for (i = 0; i < N; i++) y[i] += 100;
    printf("%d %d\n", y[2], sum);
}
// Only with this do devices take long double.
// test: options --fast-math
