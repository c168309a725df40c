// What looks like a fault and is none: --check stays silent.
// test: options --check
// test: devices multicore opencl cuda tornado
#include <math.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

#define N 50000
struct Padded { char tag; double value; };
struct Vector { int n; float *x; };

int main(void) {
    float *x = malloc(N * sizeof *x), *y = malloc(N * sizeof *y), sum = 0, scratch[4];
    int bins[8] = {0}, counts[8] = {0}, next = 0, found[1] = {0}, *slot = malloc(N * sizeof *slot);
    struct Padded made[16], copied[16];
    struct Vector v = {N, x};
    for (int i = 0; i < N; i++) x[i] = (i % 2 ? -1.1f : 1.1f) + 1e-4f * (i % 7);
#pragma acc data copyin(v, v.x[0:N]) copyout(y[0:N]) create(made)
    {
#pragma acc parallel loop reduction(+:sum, counts) private(scratch) copy(bins, found)
        for (int i = 0; i < N; i++) {
            for (int k = 0; k < 4; k++) scratch[k] = v.x[i] * k;
            sum += scratch[i % 3 + 1] + sinf(v.x[i]);
            counts[i % 8]++;
#pragma acc atomic
            bins[i % 8]++;
            if (i % 1000 == 0) found[0] = 1;
        }
        // The two queues share an array, but no element. Its first and last are never set, and never read.
#pragma acc parallel loop async(1)
        for (int i = 1; i < N - 1; i += 2) y[i] = x[i] * x[i] - 1.21f;
#pragma acc parallel loop async(2)
        for (int i = 2; i < N - 1; i += 2) y[i] = x[i];
#pragma acc wait(1) async(2)
        while (!acc_async_test(2)) {}
#pragma acc parallel loop
        for (int i = 0; i < 16; i++) made[i].tag = i, made[i].value = i;
#pragma acc parallel loop copyout(copied)
        for (int i = 0; i < 16; i++) copied[i] = made[15 - i];
#pragma acc parallel loop copy(next) copyout(slot[0:N])
        for (int i = 0; i < N; i++) {
#pragma acc atomic capture
            slot[i] = next++;
        }
    }
    long double total = 0;
#pragma acc kernels loop independent
    for (int i = 0; i < 16; i++) {
#pragma acc atomic
        total += i;
    }
    if (total != 120) return 2;
    struct Padded first = copied[0];
    y[0] = 3;
    printf("%d %d %d %d %g %g %.1f\n", bins[1], counts[2], found[0], next, first.value, y[0], y[2]);
    return !(fabsf(sum) < 100);
}
// test(multicore,opencl,cuda,tornado): fallback 48
