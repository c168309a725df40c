// The job points to its data and to a counter that only a host thread touches. Regions on the data must not undo its counts.
// test(separate): warning 0: other compilers need
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

struct job { double *data; atomic_long *ticks; };
static atomic_int done;
static long counted;

static void *tick(void *ticks) {
    for (; !done; counted++) ++*(atomic_long *) ticks;
    return NULL;
}

int main(void) {
    struct job *jobs = malloc(2 * sizeof *jobs);
    atomic_long *ticks = calloc(1, sizeof *ticks);
    for (int j = 0; j < 2; j++) jobs[j] = (struct job){calloc(1000, sizeof(double)), ticks};
    pthread_t thread;
    pthread_create(&thread, NULL, tick, ticks);
    for (int step = 0; step < 50; step++) {
#pragma acc parallel loop collapse(2) copyin(jobs[0:2])
        for (int j = 0; j < 2; j++)
            for (int i = 0; i < 1000; i++) jobs[j].data[i] += 1;
    }
    done = 1;
    pthread_join(thread, NULL);
    printf("%ld lost\n", counted - *ticks);
}
