// Twelve arrays of 1 MiB take turns on a device of 8 MiB, beside one that is mapped. What does not fit at all is an error.
// test: devices opencl cuda tornado
// test: env ACCRUN_JAVA_OPTIONS=-Dpolyglot.openacc.DeviceMemory=8M
// test: warning 0: other compilers need
// test: error 24: large[0:786432] needs 3.0 MiB, but the program already holds 6.0 MiB of the 8.0 MiB
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 18, ARRAYS = 12 };

int main(void) {
    int *arrays[ARRAYS], *mapped = calloc(6 * N, sizeof *mapped), *large = calloc(3 * N, sizeof *large);
    for (int k = 0; k < ARRAYS; k++) arrays[k] = calloc(N, sizeof **arrays);
    for (int step = 0; step < 5 * ARRAYS; step++) {
        int *a = arrays[step < 2 * ARRAYS ? step / 2 : step % ARRAYS];
        if (step == 3 * ARRAYS) {
#pragma acc enter data create(mapped[0:6 * N])
        }
#pragma acc parallel loop
        for (int i = 0; i < N; i++) a[i] += i % 5 + 1;
    }
    for (int k = 0; k < ARRAYS; k++) printf("%d ", arrays[k][k] + arrays[k][N - 1]);
    printf("\n");
#pragma acc enter data copyin(large[0:3 * N])
}
// test(native): skip
