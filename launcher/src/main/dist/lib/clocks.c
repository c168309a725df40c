/* This is C because Java does not know the JVM's own threads, and a native program may have no JVM yet. */
#define _GNU_SOURCE
#include "clocks.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_THREADS = 1024, BILLION = 1000000000, LOOK_EVERY = 20000000 };

/* How their names begin. The threads of `multicore` and of PoCL do the program's work. */
static const char *const COMPILERS[] = {"C1 Compiler", "C2 Compiler", "TruffleCompiler", "JVMCI", "VM Thread", "TrainingReplay",
    "accrun-boot", "accrun-compile", "accrun-open", "accrun-prepare", "accrun-rehearse"};

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static struct { pid_t id; long used; } threads[MOST_THREADS];
static int count;
static long ended, last_look;

static long nanoseconds(clockid_t clock) {
    struct timespec time;
    return clock_gettime(clock, &time) ? -1 : time.tv_sec * BILLION + time.tv_nsec;
}

static void consider(pid_t id) {
    char path[64], name[16] = "";
    for (int i = 0; i < count; i++)
        if (threads[i].id == id) return;
    snprintf(path, sizeof path, "/proc/self/task/%d/comm", id);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    bool named = read(file, name, sizeof name - 1) > 0;
    close(file);
    for (size_t i = 0; named && count < MOST_THREADS && i < sizeof COMPILERS / sizeof *COMPILERS; i++)
        if (!strncmp(name, COMPILERS[i], strlen(COMPILERS[i]))) threads[count].id = id, threads[count++].used = 0;
}

static void look_for_threads(void) {
    DIR *all = opendir("/proc/self/task");
    for (struct dirent *entry; all && (entry = readdir(all));)
        if (atoi(entry->d_name)) consider(atoi(entry->d_name));
    if (all) closedir(all);
}

static long left_out(void) {
    long total = ended;
    for (int i = count; i-- > 0;) {
        long used = nanoseconds(~(unsigned) threads[i].id << 3 | 6); /* Linux's name for a thread's clock */
        if (used > threads[i].used) threads[i].used = used;
        total += threads[i].used;
        if (used < 0) ended += threads[i].used, threads[i] = threads[--count];
    }
    return total;
}

/* The child of a fork has only the thread that forked, and its time starts afresh. */
static long latest;
static void start_afresh(void) { turn = (pthread_mutex_t) PTHREAD_MUTEX_INITIALIZER, count = ended = latest = 0; }
static __attribute__((constructor)) void watch_forks(void) { pthread_atfork(NULL, NULL, start_afresh); }

void accrun_leave_out_thread(void) {
    pthread_mutex_lock(&turn);
    consider(gettid());
    left_out();
    pthread_mutex_unlock(&turn);
}

/* It never falls, though a thread's time may be found late. A signal handler that interrupts it gets the last reading. */
static long own_nanoseconds(void) {
    if (pthread_mutex_trylock(&turn)) return latest;
    int error = errno;
    long now = nanoseconds(CLOCK_MONOTONIC);
    if (now - last_look > LOOK_EVERY) last_look = now, look_for_threads();
    long others = left_out(), own = nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - others;
    own = latest = own > latest ? own : latest;
    pthread_mutex_unlock(&turn);
    errno = error;
    return own;
}

clock_t accrun_clock(void) { return own_nanoseconds() / (BILLION / CLOCKS_PER_SEC); }

int accrun_clock_gettime(clockid_t clock, struct timespec *time) {
    if (clock != CLOCK_PROCESS_CPUTIME_ID) return clock_gettime(clock, time);
    long own = own_nanoseconds();
    *time = (struct timespec){own / BILLION, own % BILLION};
    return 0;
}

/* A compiler spends little time in the system, so all that is left out comes off the user's. */
int accrun_getrusage(int who, struct rusage *used) {
    int result = getrusage(who, used);
    if (result || who != RUSAGE_SELF) return result;
    long own = own_nanoseconds() / 1000 - used->ru_stime.tv_sec * 1000000 - used->ru_stime.tv_usec;
    own = own < 0 ? 0 : own;
    used->ru_utime = (struct timeval){own / 1000000, own % 1000000};
    return 0;
}

clock_t accrun_times(struct tms *used) {
    clock_t result = times(used);
    long own = used ? own_nanoseconds() / (BILLION / sysconf(_SC_CLK_TCK)) - used->tms_stime : 0;
    if (used) used->tms_utime = own < 0 ? 0 : own;
    return result;
}
