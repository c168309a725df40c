/* Built by a compiler that knows nothing of accrun. */
#include <pthread.h>
#include <stdio.h>
#include "heat.h"

static void *elsewhere(void *heat) {
    *(double *)heat = loss(*(double *)heat);
    return NULL;
}

int main(void) {
    double cells[] = {3, 9, 1, 4}, heat = 5;
    steps_taken += 20;
    struct range range = range_of((struct rod){cells, 4, "x"});
    pthread_t thread;
    pthread_create(&thread, NULL, elsewhere, &heat);
    pthread_join(thread, NULL);
    printf("%g %g %g %g %d\n", range.least, range.most, heat, law(8), steps_taken);
}
