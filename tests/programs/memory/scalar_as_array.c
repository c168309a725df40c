/* A subscript that depends on data leads to a local scalar, or stays inside a local array, whatever lies beside them. */
// test(separate): warning 0: other compilers need
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static void tally(unsigned *counts, const int *keys, int n) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
#pragma acc atomic update
        counts[keys[i]] += 2;
    }
}

int main(void) {
    int *zeros = calloc(10, sizeof *zeros), *keys = malloc(10 * sizeof *keys);
    unsigned before[2] = {1, 1}, count = 5, after[2] = {3, 3};
    tally(before, zeros, 10);
    tally(after, zeros, 10);
    tally(&count, zeros, 10);
    printf("%u %u %u\n", before[0], count, after[0]);

    long bins[8] = {0};
#pragma acc kernels copy(bins) copyout(keys[0:10])
    {
        for (int i = 0; i < 10; i++) keys[i] = 3 * i;
#pragma acc loop independent
        for (int i = 0; i < 10; i++) {
#pragma acc atomic update
            bins[keys[i] % 8] += i;
        }
    }
    printf("%ld %ld\n", bins[0], bins[3]);
}
