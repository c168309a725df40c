/* Time, as Linux counts it. */
#include "libc.h"

enum { MICRO = 1000000, NANO = 1000000000, REALTIME = 0, PROCESS = 2, THREAD = 3, REALTIME_COARSE = 5 };

static Time split(int64_t nanoseconds, int per_second) { return (Time){nanoseconds / NANO, nanoseconds % NANO / (NANO / per_second)}; }
static int64_t nanoseconds(FILETIME time) { return ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 100; }

typedef struct {
    int64_t user, system;
} Used;

static Used used(bool by_thread) {
    FILETIME made, ended, system, user;
    if (by_thread) GetThreadTimes(GetCurrentThread(), &made, &ended, &system, &user);
    else GetProcessTimes(GetCurrentProcess(), &made, &ended, &system, &user);
    return (Used){nanoseconds(user), nanoseconds(system)};
}

static int64_t now(int clock) {
    if (clock == REALTIME || clock == REALTIME_COARSE) {
        const uint64_t from_1601_to_1970 = 11644473600ULL * NANO;
        FILETIME time;
        GetSystemTimePreciseAsFileTime(&time);
        return nanoseconds(time) - from_1601_to_1970;
    }
    if (clock == PROCESS || clock == THREAD) {
        Used time = used(clock == THREAD);
        return time.user + time.system;
    }
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count), QueryPerformanceFrequency(&rate);
    return count.QuadPart / rate.QuadPart * NANO + count.QuadPart % rate.QuadPart * NANO / rate.QuadPart;
}

int LINUX(clock_gettime)(int clock, Time *time) { return *time = split(now(clock), NANO), 0; }
int LINUX(timespec_get)(Time *time, int base) { return *time = split(now(REALTIME), NANO), base; }
int64_t LINUX(clock)(void) { return now(PROCESS) / (NANO / MICRO); }

int LINUX(gettimeofday)(Time *time, void *zone) {
    if (time) *time = split(now(REALTIME), MICRO);
    return 0;
}

int64_t LINUX(times)(int64_t ticks[4]) {
    const int tick = NANO / 100;
    if (ticks) ticks[0] = used(false).user / tick, ticks[1] = used(false).system / tick, ticks[2] = ticks[3] = 0;
    return now(1) / tick;
}

/* Of Linux's 18 numbers, only the two times are filled in. */
int LINUX(getrusage)(int who, Time usage[9]) {
    memset(usage, 0, 9 * sizeof *usage);
    if (who >= 0) usage[0] = split(used(who).user, MICRO), usage[1] = split(used(who).system, MICRO);
    return 0;
}

int LINUX(nanosleep)(const Time *time, Time *left) { return Sleep(time->seconds * 1000 + (time->fraction + MICRO - 1) / MICRO), 0; }
int LINUX(usleep)(unsigned microseconds) { return Sleep((microseconds + 999) / 1000), 0; }
unsigned LINUX(sleep)(unsigned seconds) { return Sleep(seconds * 1000), 0; }
