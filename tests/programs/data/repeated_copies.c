/* Large blocks that keep being copied, which a device may pin, and whose addresses then come back from malloc. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 18, FEW = 5000 };

int main(void) {
    long total = 0;
    for (int block = 0; block < 4; block++) {
        long *a = malloc(N * sizeof *a), *beside = malloc(FEW * sizeof *beside);
        for (int i = 0; i < N; i++) a[i] = i % 100 + block;
        for (int i = 0; i < FEW; i++) beside[i] = i % 9;
        for (int round = 0; round < 4; round++) {
#pragma acc parallel loop copy(a[0:N]) copyin(beside[0:FEW]) async(round % 2)
            for (int i = 0; i < N; i++) a[i] += beside[i % FEW] + round;
#pragma acc wait
            total += a[N - 1 - round] + a[round];
            a[N - 2 - round] += 1000;
        }
        free(a);
        free(beside);
    }
    printf("%ld\n", total);
}
