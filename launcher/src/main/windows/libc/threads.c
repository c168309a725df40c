/* Locks, which Sulong leaves to the C library. Windows' own fit into Linux's, and start as zeros too. */
#include "libc.h"

typedef struct {
    SRWLOCK lock;
    int64_t unused;
    int kind;
} Mutex;

/* An initialiser can ask for a recursive one. The functions that set attributes are undefined. */
static SRWLOCK *plain(Mutex *mutex) {
    if (mutex->kind) refuse("a recursive mutex");
    return &mutex->lock;
}

int LINUX(pthread_mutex_init)(Mutex *mutex, const void *attributes) { return *mutex = (Mutex){}, 0; }
int LINUX(pthread_mutex_destroy)(Mutex *mutex) { return 0; }
int LINUX(pthread_mutex_lock)(Mutex *mutex) { return AcquireSRWLockExclusive(plain(mutex)), 0; }
int LINUX(pthread_mutex_trylock)(Mutex *mutex) { return TryAcquireSRWLockExclusive(plain(mutex)) ? 0 : EBUSY; }
int LINUX(pthread_mutex_unlock)(Mutex *mutex) { return ReleaseSRWLockExclusive(&mutex->lock), 0; }

int LINUX(pthread_cond_init)(CONDITION_VARIABLE *condition, const void *attributes) { return InitializeConditionVariable(condition), 0; }
int LINUX(pthread_cond_destroy)(CONDITION_VARIABLE *condition) { return 0; }
int LINUX(pthread_cond_signal)(CONDITION_VARIABLE *condition) { return WakeConditionVariable(condition), 0; }
int LINUX(pthread_cond_broadcast)(CONDITION_VARIABLE *condition) { return WakeAllConditionVariable(condition), 0; }
int LINUX(pthread_cond_wait)(CONDITION_VARIABLE *condition, Mutex *mutex) { return SleepConditionVariableSRW(condition, &mutex->lock, INFINITE, 0), 0; }

int LINUX(pthread_cond_timedwait)(CONDITION_VARIABLE *condition, Mutex *mutex, const Time *end) {
    enum { REALTIME = 0, TIMED_OUT = 110 };
    Time now;
    LINUX(clock_gettime)(REALTIME, &now);
    double left = (end->seconds - (double)now.seconds) * 1e3 + (end->fraction - now.fraction) / 1e6 + 1;
    return SleepConditionVariableSRW(condition, &mutex->lock, max(0, min(left, INT_MAX)), 0) ? 0 : TIMED_OUT;
}

int LINUX(sched_yield)(void) { return SwitchToThread(), 0; }

/* Sulong hands system calls to this. libc++ asks for the thread's number when it initialises a static variable. */
int64_t LINUX(__sulong_posix_syscall)(int64_t number) {
    enum { GETTID = 186 };
    if (number != GETTID) refuse("a system call of Linux");
    return GetCurrentThreadId();
}
