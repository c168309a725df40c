// What a parallel region declares, or names in `private`, belongs to each gang.
// test(opencl,multicore,cuda,tornado): warning 37: `own`
// test(opencl,multicore,cuda,tornado): parallel 17
#include "check.h"

enum { N = 20000, LENGTH = 64 };
static int out[N];

int main(void) {
    int wrong = 0, bins[4] = {0}, own[4];
#pragma acc parallel copyout(out)
    {
        int scratch[LENGTH], squares[LENGTH];
#pragma acc loop
        for (int i = 0; i < LENGTH; i++) squares[i] = i * i;
#pragma acc loop gang
        for (int g = 0; g < N; g++) {
#pragma acc loop vector
            for (int i = 0; i < LENGTH; i++) scratch[i] = g + i;
            int sum = 0;
#pragma acc loop vector reduction(+: sum)
            for (int i = 0; i < LENGTH; i++) sum += scratch[(squares[i] + g) % LENGTH] - (i * i + g) % LENGTH;
            out[g] = sum;
        }
    }
    for (int g = 0; g < N; g++) wrong += out[g] != LENGTH * g;
    CHECK(wrong == 0);

    // Each gang counts by itself, and hands in its counts afterwards.
#pragma acc parallel private(own) copy(bins)
    {
#pragma acc loop vector
        for (int i = 0; i < 4; i++) own[i] = 0;

        // No directive vouches for `own`.
#pragma acc loop gang
        for (int g = 0; g < N; g++) own[g % 4]++;
#pragma acc loop vector
        for (int i = 0; i < 4; i++) {
#pragma acc atomic
            bins[i] += own[i];
        }
    }
    CHECK(bins[0] == N / 4 && bins[3] == N / 4);

    // A reduction's variable is a copy too, which is combined with the original.
    int gangs = 5, most = 50;
    double product = 3;
#pragma acc parallel num_gangs(4) reduction(+: gangs) reduction(max: most) reduction(*: product)
    gangs = 1, most = 7, product = 2;
    CHECK(most == 50 && (gangs == 9 ? product == 48 : gangs == 6 && product == 6));
    printf("%d checks\n", checks);
}
