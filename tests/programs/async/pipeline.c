// Blocks go in, are computed and come out on three queues, which a fourth then waits for.
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int blocks = 8, size = 20000, n = blocks * size;
    long *v = malloc(n * sizeof *v), sum = 0;
    for (int i = 0; i < n; i++) v[i] = i;
#pragma acc data create(v[0:n])
    {
        for (int b = 0; b < blocks; b++) {
#pragma acc update device(v[b * size:size]) async(b % 3)
#pragma acc parallel loop async(b % 3)
            for (int i = b * size; i < (b + 1) * size; i++) v[i] = 2 * v[i] + 1;
#pragma acc update self(v[b * size:size]) async(b % 3)
        }
        acc_set_default_async(7);
#pragma acc wait(0, 1) async
#pragma acc parallel loop reduction(+:sum) wait(2) async
        for (int i = 0; i < n; i++) sum += v[i];
        int queues[] = {acc_async_sync, 7};
        printf("%d\n", acc_wait_any(2, queues));
        while (!acc_async_test_all()) {}
    }
    printf("%ld %ld\n", sum, v[n - 1]);
}
