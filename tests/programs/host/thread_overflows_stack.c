// test: status 139
// test: error 6: stack overflow
// test: devices host
#include <pthread.h>

__attribute__((noinline)) static long descend(long n) {
    volatile char large[100000000];
    large[n] = 1;
    return n < 0 ? 0 : descend(n + 1) * 3 + large[5];
}

static void *start(void *depth) { return (void *) descend((long) depth); }

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, start, NULL);
    pthread_join(thread, NULL);
}
// test(native): skip
