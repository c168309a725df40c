// test: status 134
// test: error 10: the program aborted
// test: devices host
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *give_up(void *unused) {
    puts("before");
    abort();
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, give_up, NULL);
    pthread_join(thread, NULL);
    puts("after");
}
// test(native): skip
