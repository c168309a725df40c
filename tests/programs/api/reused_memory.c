// acc_free does not wait for a kernel that still uses the block, and whoever gets the block next must not disturb that kernel.
#include <openacc.h>
#include <stdio.h>
enum { N = 1 << 14, ROUNDS = 12 };
static unsigned total[N], ones[N];

int main(void) {
    for (int i = 0; i < N; i++) ones[i] = 1;
#pragma acc data copy(total)
    for (int round = 0; round < ROUNDS; round++) {
        unsigned *first = acc_malloc(sizeof total);
#pragma acc parallel loop deviceptr(first)
        for (int i = 0; i < N; i++) first[i] = i + round;
#pragma acc parallel loop deviceptr(first)
        for (int i = 0; i < N; i++)
            for (int k = 0; k < 200; k++) total[i] = 3 * total[i] + first[(i + 81 * k) % N];
        acc_free(first);
        unsigned *second = acc_malloc(sizeof total);
        if (round % 3 == 0) {
            acc_memcpy_to_device_async(second, ones, sizeof ones, 1);
        } else {
#pragma acc parallel loop deviceptr(second) async(round % 3 == 1 ? 1 : acc_async_sync)
            for (int i = 0; i < N; i++) second[i] = 1;
        }
#pragma acc wait
#pragma acc parallel loop deviceptr(second)
        for (int i = 0; i < N; i++) total[i] += second[i];
        acc_free(second);
    }
    unsigned digest = 0;
    for (int i = 0; i < N; i++) digest = 31 * digest + total[i];
    printf("%u\n", digest);
}
