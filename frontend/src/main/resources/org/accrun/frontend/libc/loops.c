/* OpenMP's shared loops, a part of teams.c. clang numbers their iterations upwards by one, and gives the last and not the end. */

enum { STATIC_CHUNKS = 33, STATIC, DYNAMIC, GUIDED, RUNTIME, AUTOMATIC, SIMD_CHUNKS = 45, ORDERED = 32, DISTRIBUTE_CHUNKS = 91, DISTRIBUTE, MODIFIERS = 3 << 29 };

/* A team's loops form a list, since a thread may be any number of loops ahead of another. */
struct loop {
    int schedule;
    _Atomic int users;
    uint64_t trips, chunk, first;
    _Atomic uint64_t given;
    uint64_t turn; /* the iteration whose `ordered` part is next */
    int dimensions;
    struct range { int64_t lower, upper, step; } *ranges;
    unsigned char *posted;
    struct loop *next;
};

static void release_loop(struct loop *loop) {
    if (loop && --loop->users == 0) free(loop->ranges), free(loop->posted), free(loop);
}

static void leave_loop(struct seat *own, struct loop *next) { release_loop(own->loop), own->loop = next, own->chunks = 0; }

/* The team's mutex is held. */
static struct loop *join_loop(bool *is_first) {
    struct loop **place = seat()->loop ? &seat()->loop->next : &team()->first_loop;
    if ((*is_first = !*place)) *place = new_memory(sizeof **place), (*place)->users = self()->size;
    struct loop *loop = *place;
    leave_loop(seat(), loop);
    return loop;
}

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

/* The start of one thread's share. */
static uint64_t share(uint64_t trips, int number, int size) { return number * (trips / size) + least(number, trips % size); }

static void begin_dispatch(int schedule, uint64_t first, uint64_t trips, int64_t chunk) {
    schedule &= ~MODIFIERS;
    schedule -= schedule > 2 * ORDERED ? ORDERED : 0;
    if (schedule == RUNTIME || schedule == SIMD_CHUNKS + 2) {
        int kind = controls()->schedule & ~omp_sched_monotonic;
        chunk = controls()->chunk;
        schedule = kind == omp_sched_dynamic ? DYNAMIC : kind == omp_sched_guided ? GUIDED : kind == omp_sched_static && chunk ? STATIC_CHUNKS : STATIC;
    }
    bool is_first;
    lock(own_team());
    struct loop *loop = join_loop(&is_first);
    if (is_first) loop->schedule = schedule, loop->first = first, loop->trips = trips, loop->chunk = chunk < 1 ? 1 : chunk;
    unlock(team());
}

/* Gives the next chunk's end, or 0. */
static uint64_t next_chunk(struct loop *loop, uint64_t *from) {
    int number = self()->number, size = self()->size;
    uint64_t count = loop->chunk, taken = seat()->chunks++;
    if (loop->schedule == STATIC || loop->schedule == AUTOMATIC) {
        *from = taken ? loop->trips : share(loop->trips, number, size);
        count = share(loop->trips, number + 1, size) - *from;
    } else if (loop->schedule == STATIC_CHUNKS) {
        *from = (taken * size + number) * count;
    } else {
        *from = loop->given;
        do count = loop->schedule == DYNAMIC || (loop->trips - *from) / (2 * size) < loop->chunk ? loop->chunk : (loop->trips - *from) / (2 * size);
        while (*from < loop->trips &&
               !__c11_atomic_compare_exchange_strong(&loop->given, from, *from + least(count, loop->trips - *from), __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
    }
    return *from < loop->trips && count ? (seat()->iteration = *from) + least(count, loop->trips - *from) : 0;
}

static void await_turn(bool passes_it_on) {
    if (self()->size == 1) return;
    lock(team());
    while (seat()->loop->turn < seat()->iteration) await_change(team());
    if (passes_it_on && seat()->loop->turn == seat()->iteration) seat()->loop->turn++, announce(team());
    unlock(team());
}

void __kmpc_ordered(CALLED) { await_turn(false); }
void __kmpc_end_ordered(CALLED) { await_turn(true); }
void __kmpc_for_static_fini(CALLED) {}
void __kmpc_dispatch_deinit(CALLED) {}

/* A thread without iterations gets a first one that lies past the last. A stride that large ends a thread's chunks too. */
#define LOOPS(suffix, T, Signed)                                                                                           \
    void __kmpc_for_static_init_##suffix(CALLED, int schedule, int *has_last, T *lower, T *upper, Signed *stride, Signed step, Signed chunk) { \
        schedule &= ~MODIFIERS;                                                                                            \
        int size = schedule >= DISTRIBUTE_CHUNKS ? 1 : self()->size, number = size > 1 ? self()->number : 0;               \
        uint64_t trips = *upper < *lower ? 0 : (uint64_t) *upper - *lower + 1, count = least(chunk < 1 ? 1 : chunk, trips ?: 1); \
        bool chunked = schedule == STATIC_CHUNKS || schedule == DISTRIBUTE_CHUNKS;                                         \
        uint64_t from = chunked ? least(number * count, trips) : share(trips, number, size);                               \
        uint64_t to = chunked ? least(from + count, trips) : share(trips, number + 1, size);                               \
        *has_last = from < to && (chunked ? (trips - 1) / count % size == number : to == trips);                           \
        *stride = chunked ? least(count * size, trips ?: 1) : trips;                                                       \
        if (trips) *upper = *lower + to - 1, *lower += from;                                                               \
    }                                                                                                                      \
    void __kmpc_dispatch_init_##suffix(CALLED, int schedule, T lower, T upper, Signed step, Signed chunk) {                \
        begin_dispatch(schedule, lower, upper < lower ? 0 : (uint64_t) upper - lower + 1, chunk);                          \
    }                                                                                                                      \
    int __kmpc_dispatch_next_##suffix(CALLED, int *has_last, T *lower, T *upper, Signed *step) {                           \
        struct loop *loop = seat()->loop;                                                                                  \
        uint64_t from, to = next_chunk(loop, &from);                                                                       \
        if (to) *lower = loop->first + from, *upper = loop->first + to - 1, *step = 1, *has_last = to == loop->trips;      \
        return to != 0;                                                                                                    \
    }                                                                                                                      \
    void __kmpc_dispatch_fini_##suffix(CALLED) { await_turn(true), seat()->iteration++; }

LOOPS(4, int32_t, int32_t)
LOOPS(4u, uint32_t, int32_t)
LOOPS(8, int64_t, int64_t)
LOOPS(8u, uint64_t, int64_t)

/* `ordered(n)`. The loop's own record may follow this one in the team's list, so each thread keeps it aside. */
void __kmpc_doacross_init(CALLED, int dimensions, struct range *ranges) {
    bool is_first;
    lock(own_team());
    struct loop *loop = seat()->crossed = join_loop(&is_first);
    loop->users++;
    if (is_first) {
        uint64_t points = 1;
        for (int i = 0; i < dimensions; i++) points *= ranges[i].upper - ranges[i].lower + 1;
        loop->dimensions = dimensions, loop->posted = new_memory(points / 8 + 1);
        loop->ranges = memcpy(new_memory(dimensions * sizeof *ranges), ranges, dimensions * sizeof *ranges);
    }
    unlock(team());
}

/* It is negative for an iteration that does not exist. clang gives the number of iterations as the upper bound. */
static int64_t point(struct loop *loop, int64_t *indices) {
    int64_t point = 0;
    for (struct range *range = loop->ranges; range < loop->ranges + loop->dimensions; range++, indices++) {
        if (*indices < range->lower || *indices >= range->upper) return -1;
        point = point * (range->upper - range->lower + 1) + *indices - range->lower;
    }
    return point;
}

void __kmpc_doacross_wait(CALLED, int64_t *indices) {
    int64_t at = point(seat()->crossed, indices);
    lock(team());
    while (at >= 0 && self()->size > 1 && !(seat()->crossed->posted[at / 8] >> at % 8 & 1)) await_change(team());
    unlock(team());
}

void __kmpc_doacross_post(CALLED, int64_t *indices) {
    int64_t at = point(seat()->crossed, indices);
    lock(team());
    if (at >= 0) seat()->crossed->posted[at / 8] |= 1 << at % 8, announce(team());
    unlock(team());
}

void __kmpc_doacross_fini(CALLED) { release_loop(seat()->crossed); }
