// The runtime can be called from wherever C code runs.
#include <openacc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static int table[8];

static void map_and_tell(const char *where) {
    acc_copyin(table, sizeof table);
    printf("%s %d\n", where, acc_is_present(table, sizeof table) != 0);
    acc_delete(table, sizeof table);
}

__attribute__((constructor)) static void first(void) { map_and_tell("constructor"); }

static void last(void) { map_and_tell("exit handler"); }

static void *in_thread(void *name) {
    map_and_tell(name);
    return NULL;
}

int (*volatile count_devices)(acc_device_t) = acc_get_num_devices;

int main(void) {
    atexit(last);
    printf("pointer %d\n", count_devices(acc_device_host));
    pthread_t thread;
    pthread_create(&thread, NULL, in_thread, "thread");
    pthread_join(thread, NULL);
}
