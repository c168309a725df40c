// One thread is inside a function while another is the first to take stack space in it.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_int stage;

static __attribute__((noinline)) void work(int bytes) {
    if (bytes) {
        char text[bytes];
        snprintf(text, bytes, "%d bytes", bytes);
        puts(text);
        return;
    }
    for (stage = 1; stage != 2;) sched_yield();
}

static void *wait_inside(void *bytes) {
    work(*(int *)bytes);
    return NULL;
}

int main(int count, char **arguments) {
    pthread_t thread;
    int none = 0;
    pthread_create(&thread, NULL, wait_inside, &none);
    while (stage != 1) sched_yield();
    work(count * 16);
    stage = 2;
    pthread_join(thread, NULL);
    puts("joined");
}
