/* OpenMP's threads each drive a queue, and its loops read what the device has left. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 15, THREADS = 4 };

int main(void) {
    int *cells = calloc(N * THREADS, sizeof *cells), seen = 0;
    for (int round = 0; round < 3; round++) {
#pragma omp parallel num_threads(THREADS) reduction(| : seen)
        {
            int me = omp_get_thread_num(), *own = cells + me * N;
            seen |= 1 << me;
#pragma acc parallel loop copy(own[0:N]) async(me)
            for (int i = 0; i < N; i++) own[i] += i % 7 + me;
#pragma acc wait(me)
        }
        for (int step = 0; step < 3; step++) {
#pragma acc parallel loop copy(cells[0:N * THREADS])
            for (int i = 0; i < N * THREADS; i++) cells[i] = cells[i] * 3 % 1009;
        }
        long sum = 0;
#pragma omp parallel for reduction(+ : sum) schedule(dynamic, 1000)
        for (int i = 0; i < N * THREADS; i++) sum += cells[i]++;
        printf("%d %ld\n", seen, sum);
    }
    free(cells);
}
