/* The routines of <omp.h>. By itself this serves a native program that is linked without OpenMP, and so has one thread.
 * On Sulong it is part of teams.c. A program may have its own stand-in for any routine. */
#define _GNU_SOURCE
#include <limits.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define ROUTINE __attribute__((weak))

/* What a task inherits and may change. */
struct controls {
    int threads, most_levels, chunk, device;
    omp_sched_t schedule;
    bool dynamic;
};

struct task {
    struct controls controls;
    bool final;
    struct task *parent, *next;
    struct group *group;
    int children; /* that have not ended */
    int holds;    /* by itself and by those */
    bool destructs, resumes;
};

/* A thread's place in its innermost team. */
struct member {
    int number, size, level, active_level;
    struct member *outer;
    struct task *task, implicit;
    struct team *team;
};

static _Thread_local struct member *current, initial;

static void *new_memory(size_t bytes) {
    void *memory = aligned_alloc(64, (bytes + 63) & -64ul);
    if (!memory) fprintf(stderr, "accrun: error: OpenMP has run out of memory\n"), exit(1);
    return memset(memory, 0, bytes);
}

static bool begins(const char *text, const char *word) { return text && !strncasecmp(text + strspn(text, " "), word, strlen(word)); }

static int number_in(const char *variable, int otherwise) {
    const char *text = getenv(variable);
    return text && *text ? atoi(text) : otherwise;
}

/* The entry of OMP_NUM_THREADS for a level of nesting, or 0. */
static int listed_threads(int level) {
    const char *list = getenv("OMP_NUM_THREADS");
    for (; list && level > 0; level--)
        if ((list = strchr(list, ','))) list++;
    return list ? atoi(list) : 0;
}

#ifdef TEAMS
int __accrun_team_size(void);
#else
#define __accrun_team_size() 1
#endif

static __attribute__((noinline)) struct member *start(void) {
    const char *schedule = getenv("OMP_SCHEDULE"), *kind = schedule && strchr(schedule, ':') ? strchr(schedule, ':') + 1 : schedule;
    initial = (struct member){.size = 1, .task = &initial.implicit, .implicit.holds = 1};
    initial.implicit.controls = (struct controls){
        .threads = __accrun_team_size(),
        .most_levels = number_in("OMP_MAX_ACTIVE_LEVELS", begins(getenv("OMP_NESTED"), "true") || listed_threads(1) ? INT_MAX : 1),
        .chunk = kind && strchr(kind, ',') ? atoi(strchr(kind, ',') + 1) : 0,
        .device = number_in("OMP_DEFAULT_DEVICE", 0),
        .schedule = begins(kind, "dynamic") ? omp_sched_dynamic : begins(kind, "guided") ? omp_sched_guided
                    : begins(kind, "auto") ? omp_sched_auto : omp_sched_static,
        .dynamic = begins(getenv("OMP_DYNAMIC"), "true")};
    return current = &initial;
}

static struct member *self(void) { return current ?: start(); }
static struct controls *controls(void) { return &self()->task->controls; }

static struct member *ancestor(int level) {
    struct member *member = self();
    while (member && member->level != level) member = member->outer;
    return member;
}

#define ANSWER(name, value) ROUTINE int name(void) { return value; }

ANSWER(omp_get_thread_num, self()->number)
ANSWER(omp_get_num_threads, self()->size)
ANSWER(omp_get_max_threads, controls()->threads)
ANSWER(omp_get_thread_limit, number_in("OMP_THREAD_LIMIT", INT_MAX))
ANSWER(omp_in_parallel, self()->active_level > 0)
ANSWER(omp_get_dynamic, controls()->dynamic)
ANSWER(omp_get_cancellation, 0)
ANSWER(omp_get_nested, controls()->most_levels > 1)
ANSWER(omp_get_max_active_levels, controls()->most_levels)
ANSWER(omp_get_level, self()->level)
ANSWER(omp_get_active_level, self()->active_level)
ANSWER(omp_in_final, self()->task->final)
ANSWER(omp_get_max_task_priority, number_in("OMP_MAX_TASK_PRIORITY", 0))
ANSWER(omp_get_num_places, 0)
ANSWER(omp_get_place_num, -1)
ANSWER(omp_get_partition_num_places, 0)
ANSWER(omp_get_num_devices, 0)
ANSWER(omp_get_default_device, controls()->device)
ANSWER(omp_get_initial_device, 0)
ANSWER(omp_is_initial_device, 1)
ANSWER(omp_get_num_teams, 1)
ANSWER(omp_get_team_num, 0)

ROUTINE int omp_get_num_procs(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
}

ROUTINE void omp_set_num_threads(int threads) {
#ifdef TEAMS
    if (threads > 0) controls()->threads = threads;
#endif
}

ROUTINE void omp_set_dynamic(int dynamic) { controls()->dynamic = dynamic; }
ROUTINE void omp_set_nested(int nested) { controls()->most_levels = !nested ? 1 : omp_get_nested() ? controls()->most_levels : INT_MAX; }
ROUTINE void omp_set_max_active_levels(int levels) { controls()->most_levels = levels < 0 ? controls()->most_levels : levels; }
ROUTINE void omp_set_default_device(int device) { controls()->device = device; }
ROUTINE void omp_set_schedule(omp_sched_t kind, int chunk) { controls()->schedule = kind, controls()->chunk = chunk < 1 ? 0 : chunk; }

ROUTINE void omp_get_schedule(omp_sched_t *kind, int *chunk) {
    *kind = controls()->schedule;
    *chunk = controls()->chunk ?: (*kind & ~omp_sched_monotonic) != omp_sched_static;
}

ROUTINE int omp_get_ancestor_thread_num(int level) { return ancestor(level) ? ancestor(level)->number : -1; }
ROUTINE int omp_get_team_size(int level) { return ancestor(level) ? ancestor(level)->size : -1; }
ROUTINE omp_proc_bind_t omp_get_proc_bind(void) { return omp_proc_bind_false; }
ROUTINE int omp_get_place_num_procs(int place) { return 0; }
ROUTINE void omp_get_place_proc_ids(int place, int *numbers) {}
ROUTINE void omp_get_partition_place_nums(int *places) {}
ROUTINE double omp_get_wtick(void) { return 1e-9; }

ROUTINE double omp_get_wtime(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

/* A nestable lock belongs to a task. */
struct lock {
    pthread_mutex_t mutex;
    struct task *_Atomic owner;
    int depth;
};

static struct lock *new_lock(void) { return new_memory(sizeof(struct lock)); }
static pthread_mutex_t *mutex_of(void *lock) { return &((struct lock *) lock)->mutex; }

ROUTINE void omp_init_lock(omp_lock_t *lock) { lock->__lock = new_lock(); }
ROUTINE void omp_init_lock_with_hint(omp_lock_t *lock, omp_lock_hint_t hint) { omp_init_lock(lock); }
ROUTINE void omp_destroy_lock(omp_lock_t *lock) { free(lock->__lock), lock->__lock = NULL; }
ROUTINE void omp_set_lock(omp_lock_t *lock) { pthread_mutex_lock(mutex_of(lock->__lock)); }
ROUTINE void omp_unset_lock(omp_lock_t *lock) { pthread_mutex_unlock(mutex_of(lock->__lock)); }
ROUTINE int omp_test_lock(omp_lock_t *lock) { return !pthread_mutex_trylock(mutex_of(lock->__lock)); }

static int nest(struct lock *lock, bool waits) {
    if (lock->owner != self()->task && (waits ? pthread_mutex_lock(&lock->mutex) : pthread_mutex_trylock(&lock->mutex))) return 0;
    lock->owner = self()->task;
    return ++lock->depth;
}

ROUTINE void omp_init_nest_lock(omp_nest_lock_t *lock) { lock->__lock = new_lock(); }
ROUTINE void omp_init_nest_lock_with_hint(omp_nest_lock_t *lock, omp_lock_hint_t hint) { omp_init_nest_lock(lock); }
ROUTINE void omp_destroy_nest_lock(omp_nest_lock_t *lock) { free(lock->__lock), lock->__lock = NULL; }
ROUTINE void omp_set_nest_lock(omp_nest_lock_t *lock) { nest(lock->__lock, true); }
ROUTINE int omp_test_nest_lock(omp_nest_lock_t *lock) { return nest(lock->__lock, false); }

ROUTINE void omp_unset_nest_lock(omp_nest_lock_t *nested) {
    struct lock *lock = nested->__lock;
    if (--lock->depth == 0) lock->owner = NULL, pthread_mutex_unlock(&lock->mutex);
}

/* As a Fortran program calls them that declares them EXTERNAL. */
#define EXTERNAL(type, name) \
    ROUTINE type name##_(void) { return name(); }
EXTERNAL(double, omp_get_wtime)
EXTERNAL(double, omp_get_wtick)
EXTERNAL(int, omp_get_thread_num)
EXTERNAL(int, omp_get_num_threads)
EXTERNAL(int, omp_get_max_threads)
EXTERNAL(int, omp_get_num_procs)
EXTERNAL(int, omp_get_dynamic)
EXTERNAL(int, omp_in_parallel)
ROUTINE void omp_set_num_threads_(const int *threads) { omp_set_num_threads(*threads); }
ROUTINE void omp_set_dynamic_(const int *dynamic) { omp_set_dynamic(*dynamic); }

/* clang calls this for `flush`, and after an atomic construct with a memory order. */
ROUTINE void __kmpc_flush(void *site) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
