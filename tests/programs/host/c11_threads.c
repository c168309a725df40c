// C11's threads run regions, keep values of their own, and give their results to whoever joins them.
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

enum { N = 1000 };

static tss_t own;
static mtx_t lock;
static int released;

static void release(void *value) {
    mtx_lock(&lock);
    released++;
    mtx_unlock(&lock);
}

static int work(void *argument) {
    int *part = argument;
    tss_set(own, part);
#pragma acc parallel loop copy(part[0:N])
    for (int i = 1; i < N; i++) part[i] = part[i] + i;
    if (part[0]) thrd_exit(-part[N - 1]);
    return tss_get(own) == part ? part[N - 1] : 0;
}

int main(void) {
    int *data = calloc(2 * N, sizeof *data), results[2];
    thrd_t threads[2];
    mtx_init(&lock, mtx_plain);
    tss_create(&own, release);
#pragma acc parallel loop copyout(data[0:2 * N])
    for (int i = 0; i < 2 * N; i++) data[i] = i / N;
    for (int t = 0; t < 2; t++)
        if (thrd_create(&threads[t], work, data + t * N) != thrd_success) return 1;
    printf("%d\n", thrd_equal(thrd_current(), threads[0]));
    for (int t = 0; t < 2; t++) thrd_join(threads[t], &results[t]);
    printf("%d %d %d %d %d\n", results[0], results[1], data[5], data[N + 5], released);
}
