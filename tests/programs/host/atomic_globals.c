// Threads update the same globals while their loop moves from the interpreter to bytecode.
// test: devices host
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { ROUNDS = 100000 };

static char text[2 * ROUNDS + 1];
atomic_long added = 5, swapped;
char *_Atomic cursor = text;
int (*print)(const char *, ...) = printf;
atomic_int go;

static void *count(void *unused) {
    while (!go) {}
    for (int i = 0; i < ROUNDS; i++) {
        added++, cursor++;
        long seen = swapped;
        while (!atomic_compare_exchange_weak(&swapped, &seen, seen + 1)) {}
    }
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, count, NULL);
    go = 1;
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    print("%ld %ld %ld\n", (long) added, (long) swapped, (long) (cursor - text));
}
