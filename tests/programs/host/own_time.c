// The process's clocks count the program's threads, and leave out those that compile, which are known by their names.
// test: devices host
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

static double seconds(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static void read_clocks(double *now) {
    struct rusage usage;
    struct tms ticks;
    getrusage(RUSAGE_SELF, &usage), times(&ticks);
    now[0] = (double) clock() / CLOCKS_PER_SEC;
    now[1] = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    now[2] = (double) (ticks.tms_utime + ticks.tms_stime) / sysconf(_SC_CLK_TCK);
    now[3] = seconds(CLOCK_PROCESS_CPUTIME_ID);
}

static void *work(void *name) {
    double before[4], after[4];
    prctl(PR_SET_NAME, name);
    usleep(50000);
    read_clocks(before);
    for (double start = seconds(CLOCK_THREAD_CPUTIME_ID); seconds(CLOCK_THREAD_CPUTIME_ID) < start + 0.5;)
        for (volatile int i = 0; i < 10000; i++) {}
    read_clocks(after);
    for (int i = 0; i < 4; i++) printf("%s%c", after[i] - before[i] > 0.4 ? "counted" : "left out", i < 3 ? ',' : '\n');
    return 0;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, work, "solver"), pthread_join(thread, 0);
    pthread_create(&thread, 0, work, "C2 CompilerThre"), pthread_join(thread, 0);
}
