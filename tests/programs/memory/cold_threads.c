// Two host threads launch small regions with the same firstprivate array. Each launch has its own copy, from the first on.
#include <pthread.h>
#include <stdio.h>

static int table[200];

static void *work(void *argument) {
    int *wrong = argument, mark = *wrong;
    *wrong = 0;
    for (int launch = 0; launch < 40; launch++) {
        int sum = 0;
#pragma acc serial firstprivate(table) copy(sum)
        {
            for (int i = 0; i < 200; i++) table[i] += mark;
            for (int i = 0; i < 200; i++) sum += table[199 - i];
        }
        *wrong |= sum != 200 * mark;
    }
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    int wrong[2] = {1, 2};
    for (int t = 0; t < 2; t++) pthread_create(&threads[t], NULL, work, &wrong[t]);
    for (int t = 0; t < 2; t++) pthread_join(threads[t], NULL);
    printf("%d %d\n", wrong[0], wrong[1]);
}
