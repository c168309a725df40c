/* What clang's code for OpenMP calls, on Sulong. It is linked in as if it were part of the program, so its threads and
 * their waits are followed as the program's own are. Nearly every function takes a site and a thread's number first. */
#define TEAMS
#include "openmp.c"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>

#define CALLED void *site, int thread

void __accrun_team(const char *file, int line, int loop_line, int size);
int __accrun_is_closing(void);

enum { FEW_SHARED = 12, MOST_SHARED = 300, IDLE_NANOSECONDS = 100000000 };

/* The mutex guards all of it, and the tasks' counts. */
struct team {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    int size, arrived, running;
    long barriers;
    _Atomic long singles;
    void *broadcast;
    struct task *waiting;
    int queued, unfinished;
    struct loop *first_loop;
    void (*body)();
    int count;
    void **shared;
};

/* What a member knows of the constructs that it has met. */
struct seat {
    struct member member;
    long singles;
    struct loop *loop, *crossed;
    uint64_t chunks, iteration;
};

/* The same thread gets the same number again, so that it keeps its `threadprivate` variables. */
struct worker {
    pthread_mutex_t mutex;
    pthread_cond_t called;
    struct seat *seat;
    struct worker *next;
};

/* The workers of one thread for one level. */
struct crew {
    int level;
    struct worker *workers;
    struct crew *next;
};

static _Thread_local struct crew *crews;
static _Thread_local struct { const char *file; int line, loop_line, size; } coming;
static _Atomic int busy_workers;

static struct team *team(void) { return self()->team; }
static void lock(struct team *team) { pthread_mutex_lock(&team->mutex); }
static void unlock(struct team *team) { pthread_mutex_unlock(&team->mutex); }
static void await_change(struct team *team) { pthread_cond_wait(&team->changed, &team->mutex); }
static void announce(struct team *team) { pthread_cond_broadcast(&team->changed); }

/* A directive outside any parallel construct binds to a team of one. */
static struct seat *seat(void) {
    static _Thread_local struct seat alone;
    return self()->level ? (struct seat *) self() : &alone;
}

static struct team *own_team(void) {
    if (!team()) self()->team = new_memory(sizeof(struct team)), team()->size = 1;
    return team();
}

#include "tasks.c"
#include "loops.c"

static void barrier(void) {
    if (self()->size == 1) return;
    struct team *own = team();
    lock(own);
    long passed = own->barriers;
    own->arrived++;
    while (own->barriers == passed) {
        if (own->arrived == own->size && !own->unfinished) own->arrived = 0, own->barriers++, announce(own);
        else if (!run_waiting(own, NULL, NULL)) await_change(own);
    }
    unlock(own);
}

#define FOUR(at) shared[at], shared[at + 1], shared[at + 2], shared[at + 3]
#define TWELVE(at) FOUR(at), FOUR(at + 4), FOUR(at + 8)
#define SIXTY(at) TWELVE(at), TWELVE(at + 12), TWELVE(at + 24), TWELVE(at + 36), TWELVE(at + 48)

/* A function ignores the arguments that it does not take. */
static __attribute__((noinline)) void call_with_many(void (*body)(), int *number, void **shared) {
    body(number, number, SIXTY(0), SIXTY(60), SIXTY(120), SIXTY(180), SIXTY(240));
}

static void call(void (*body)(), int count, void **shared) {
    int number = self()->number;
    if (count > FEW_SHARED) call_with_many(body, &number, shared);
    else body(&number, &number, TWELVE(0));
}

static void take_part(struct seat *own) {
    struct team *team = own->member.team;
    current = &own->member;
    call(team->body, team->count, team->shared);
    barrier();
    leave_loop(own, NULL);
}

/* An idle worker looks up now and then, because a context that is closed waits for every thread. */
static void *work(void *given) {
    struct worker *worker = given;
    for (;;) {
        pthread_mutex_lock(&worker->mutex);
        while (!worker->seat && !__accrun_is_closing()) {
            struct timespec until;
            timespec_get(&until, TIME_UTC);
            until.tv_nsec += IDLE_NANOSECONDS;
            until.tv_sec += until.tv_nsec / 1000000000, until.tv_nsec %= 1000000000;
            pthread_cond_timedwait(&worker->called, &worker->mutex, &until);
        }
        struct seat *own = worker->seat;
        worker->seat = NULL;
        pthread_mutex_unlock(&worker->mutex);
        if (!own) return NULL;
        struct team *team = own->member.team;
        take_part(own);
        current = NULL;
        lock(team);
        if (--team->running == 0) announce(team);
        unlock(team);
    }
}

static struct worker **workers_for(int level) {
    struct crew **crew = &crews;
    while (*crew && (*crew)->level != level) crew = &(*crew)->next;
    if (!*crew) *crew = new_memory(sizeof **crew), (*crew)->level = level;
    return &(*crew)->workers;
}

static void hand_over(struct worker **place, struct seat *own) {
    pthread_t id;
    if (!*place && (errno = pthread_create(&id, NULL, work, *place = new_memory(sizeof **place))))
        fprintf(stderr, "accrun: error: OpenMP cannot start thread %d: %m\n", own->member.number), exit(1);
    pthread_mutex_lock(&(*place)->mutex);
    (*place)->seat = own;
    pthread_cond_signal(&(*place)->called);
    pthread_mutex_unlock(&(*place)->mutex);
}

/* The size of a team that this thread starts. */
int __accrun_threads(void) {
    int wanted = coming.size > 0 ? coming.size : controls()->threads, left = omp_get_thread_limit() - busy_workers;
    return self()->active_level >= controls()->most_levels || left < 1 ? 1 : wanted < left ? wanted : left;
}

static struct seat *new_team(int size) {
    struct team *team = new_memory(sizeof *team);
    struct seat *seats = new_memory(size * sizeof *seats);
    struct member *outer = self();
    team->size = size, team->running = size - 1;
    for (int number = 0; number < size; number++) {
        struct member *member = &seats[number].member;
        *member = (struct member){number, size, outer->level + 1, outer->active_level + (size > 1), outer, &member->implicit, .team = team};
        member->implicit = (struct task){*controls(), .holds = 1};
        member->implicit.controls.threads = listed_threads(member->level) ?: controls()->threads;
    }
    if (coming.file) __accrun_team(coming.file, coming.line, coming.loop_line, size);
    coming.file = NULL, coming.size = 0;
    return seats;
}

static void end_team(void) {
    struct member *first = self();
    current = first->outer;
    free(first->team), free(first);
}

static void take_shared(void **shared, int count, va_list given) {
    if (count > MOST_SHARED) {
        fprintf(stderr, "%s:%d: error: this construct uses more than %d variables of its function; build with `accrun cc`\n",
                coming.file ?: "accrun", coming.line, MOST_SHARED);
        exit(1);
    }
    for (int i = 0; i < count; i++) shared[i] = va_arg(given, void *);
}

void __kmpc_fork_call(void *site, int count, void (*body)(), ...) {
    void *shared[MOST_SHARED];
    va_list given;
    va_start(given, body), take_shared(shared, count, given), va_end(given);
    int size = __accrun_threads();
    struct seat *seats = new_team(size);
    struct team *team = seats->member.team;
    team->body = body, team->count = count, team->shared = shared;
    busy_workers += size - 1;
    struct worker **place = workers_for(seats->member.level);
    for (int number = 1; number < size; number++, place = &(*place)->next) hand_over(place, &seats[number]);
    take_part(seats);
    lock(team);
    while (team->running) await_change(team);
    unlock(team);
    busy_workers -= size - 1;
    end_team();
}

/* There is one league, of one team. */
void __kmpc_fork_teams(void *site, int count, void (*body)(), ...) {
    void *shared[MOST_SHARED];
    va_list given;
    va_start(given, body), take_shared(shared, count, given), va_end(given);
    call(body, count, shared);
}

void __accrun_next_team(const char *file, int line, int loop_line) { coming.file = file, coming.line = line, coming.loop_line = loop_line; }
void __kmpc_push_num_threads(CALLED, int size) { coming.size = size; }
void __kmpc_push_num_teams(CALLED, int teams, int size) {}
void __kmpc_push_proc_bind(CALLED, int policy) {}
void __kmpc_serialized_parallel(CALLED) { current = &new_team(1)->member; }
void __kmpc_end_serialized_parallel(CALLED) { leave_loop(seat(), NULL), end_team(); }
int __kmpc_global_thread_num(void *site) { return 0; }

void __kmpc_barrier(CALLED) { barrier(); }

/* Cancellation is off, as omp_get_cancellation says. */
int __kmpc_cancel_barrier(CALLED) { return barrier(), 0; }
int __kmpc_cancel(CALLED, int kind) { return 0; }
int __kmpc_cancellationpoint(CALLED, int kind) { return 0; }

int __kmpc_master(CALLED) { return self()->number == 0; }
int __kmpc_masked(CALLED, int filter) { return self()->number == filter; }
void __kmpc_end_master(CALLED) {}
void __kmpc_end_masked(CALLED) {}

int __kmpc_single(CALLED) {
    long earlier = seat()->singles++;
    return self()->size == 1 || __c11_atomic_compare_exchange_strong(&team()->singles, &earlier, earlier + 1, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

void __kmpc_end_single(CALLED) {}

void __kmpc_copyprivate(CALLED, size_t bytes, void *own, void (*copy)(void *to, void *from), int gives) {
    if (gives) own_team()->broadcast = own;
    barrier();
    if (!gives) copy(own, team()->broadcast);
    barrier();
}

/* clang gives each name 32 bytes of zeros, which may not be aligned for a pointer. */
static pthread_mutex_t *named(void *name) {
    struct lock *_Atomic *place = (void *) (((uintptr_t) name + 7) & -8ul), *none = NULL;
    if (!*place) {
        struct lock *fresh = new_lock();
        if (!__c11_atomic_compare_exchange_strong(place, &none, fresh, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) free(fresh);
    }
    return mutex_of(*place);
}

void __kmpc_critical(CALLED, void *name) { pthread_mutex_lock(named(name)); }
void __kmpc_critical_with_hint(CALLED, void *name, int hint) { pthread_mutex_lock(named(name)); }
void __kmpc_end_critical(CALLED, void *name) { pthread_mutex_unlock(named(name)); }

/* The answer 1 has each thread add its own part to the variable. */
int __kmpc_reduce_nowait(CALLED, int count, size_t bytes, void *parts, void *combine, void *name) { return pthread_mutex_lock(named(name)), 1; }
int __kmpc_reduce(CALLED, int count, size_t bytes, void *parts, void *combine, void *name) { return pthread_mutex_lock(named(name)), 1; }
void __kmpc_end_reduce_nowait(CALLED, void *name) { pthread_mutex_unlock(named(name)); }
void __kmpc_end_reduce(CALLED, void *name) { pthread_mutex_unlock(named(name)), barrier(); }
