// Threads share the present table, and each has its own constructs and queues.
#include <pthread.h>
#include <stdio.h>

enum { THREADS = 4, N = 256 };
static long weights[N];

static void *work(void *argument) {
    long *result = argument, own[N] = {0}, queue = *result;
    for (int round = 0; round < 25; round++) {
#pragma acc parallel loop copyin(weights) copy(own) async(queue)
        for (int i = 0; i < N; i++) own[i] += weights[i] + queue;
#pragma acc wait(queue)
    }
    *result = own[N - 1];
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    long results[THREADS] = {0, 1, 2, 3};
    for (int i = 0; i < N; i++) weights[i] = i;
#pragma acc data copyin(weights)
    {
        for (int t = 0; t < THREADS; t++) pthread_create(&threads[t], NULL, work, &results[t]);
        for (int t = 0; t < THREADS; t++) pthread_join(threads[t], NULL);
    }
    printf("%ld %ld %ld %ld\n", results[0], results[1], results[2], results[3]);
}
