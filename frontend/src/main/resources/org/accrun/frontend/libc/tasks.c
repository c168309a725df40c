/* OpenMP's tasks, a part of teams.c. A team has one list of those that wait. A task with dependences runs at once, and so
 * after every sibling that it could depend on. */

enum { FINAL = 2, DESTRUCTS = 8, WAITING_FOR_EACH = 16 };

struct group {
    int unfinished;
    struct group *outer;
};

/* How clang's record of a task begins. Its private variables follow. */
struct record {
    void *shared;
    int (*body)(int thread, struct record *);
    int part;
    int (*destruct)(int thread, struct record *);
};

/* It lies before the record. */
struct head {
    _Alignas(64) struct task task;
    size_t bytes;
};

static struct task *task_of(struct record *record) { return &((struct head *) record - 1)->task; }
static struct record *record_of(struct task *task) { return (struct record *) ((struct head *) task + 1); }

struct record *__kmpc_omp_task_alloc(CALLED, int flags, size_t bytes, size_t shared_bytes, void *body) {
    size_t before_shared = (bytes + 15) & -16ul;
    struct head *head = new_memory(sizeof *head + before_shared + shared_bytes);
    struct task *parent = self()->task;
    head->bytes = before_shared + shared_bytes;
    head->task = (struct task){parent->controls, parent->final || flags & FINAL, parent, .group = parent->group, .holds = 1, .destructs = flags & DESTRUCTS};
    *record_of(&head->task) = (struct record){(char *) (head + 1) + before_shared, body};
    return record_of(&head->task);
}

/* The team's mutex is held in these three. */
static void release(struct task *task) {
    if (--task->holds == 0) free(task);
}

static void count_task(struct team *team, struct task *task, int more) {
    team->unfinished += more, task->parent->children += more;
    if (task->group) task->group->unfinished += more;
    if (more > 0) task->parent->holds++;
    else release(task->parent), release(task), announce(team);
}

static void run_task(struct task *task);

/* Runs a child of the task or a member of the group, or without either any task. */
static bool run_waiting(struct team *team, struct task *parent, struct group *group) {
    struct task **place = &team->waiting;
    while (*place && parent && (*place)->parent != parent && (!group || (*place)->group != group)) place = &(*place)->next;
    struct task *task = *place;
    if (!task) return false;
    *place = task->next, team->queued--;
    unlock(team);
    run_task(task);
    lock(team);
    count_task(team, task, -1);
    return true;
}

static void destruct(struct task *task) {
    if (task->destructs) record_of(task)->destruct(0, record_of(task));
}

/* An untied task comes in parts, each of which submits the next. */
static void run_task(struct task *task) {
    struct task *suspended = self()->task;
    self()->task = task;
    do task->resumes = false, record_of(task)->body(0, record_of(task));
    while (task->resumes);
    destruct(task);
    self()->task = suspended;
}

static void end_task(struct task *task) { lock(own_team()), release(task), unlock(team()); }

static void run_now(struct task *task) { run_task(task), end_task(task); }

int __kmpc_omp_task(CALLED, struct record *record) {
    struct task *task = task_of(record);
    if (task == self()->task) return task->resumes = true, 0;
    struct team *own = own_team();
    lock(own);
    bool waits = own->size > 1 && !task->parent->final && own->queued < WAITING_FOR_EACH * own->size;
    if (waits) count_task(own, task, 1), task->next = own->waiting, own->waiting = task, own->queued++, announce(own);
    unlock(own);
    if (!waits) run_now(task);
    return 0;
}

int __kmpc_omp_task_with_deps(CALLED, struct record *record, int count, void *list, int other_count, void *others) { return run_now(task_of(record)), 0; }
void __kmpc_omp_taskwait_deps_51(CALLED, int count, void *list, int other_count, void *others, int nowait) {}
void __kmpc_omp_task_begin_if0(CALLED, struct record *record) { self()->task = task_of(record); }

void __kmpc_omp_task_complete_if0(CALLED, struct record *record) {
    struct task *task = task_of(record);
    if (task->resumes) run_task(task);
    else destruct(task);
    self()->task = task->parent;
    end_task(task);
}

static void await_tasks(int *count, struct group *group) {
    struct team *own = own_team();
    lock(own);
    while (*count)
        if (!run_waiting(own, self()->task, group)) await_change(own);
    unlock(own);
}

int __kmpc_omp_taskwait(CALLED) { return await_tasks(&self()->task->children, NULL), 0; }
int __kmpc_omp_taskyield(CALLED, int end) { return 0; }

void __kmpc_taskgroup(CALLED) {
    struct group *group = new_memory(sizeof *group);
    group->outer = self()->task->group, self()->task->group = group;
}

void __kmpc_end_taskgroup(CALLED) {
    struct group *group = self()->task->group;
    await_tasks(&group->unfinished, group);
    self()->task->group = group->outer;
    free(group);
}

/* The bounds lie in the pattern. clang numbers the iterations from 0, and has put a taskgroup around this if there is to be one. */
void __kmpc_taskloop(CALLED, struct record *pattern, int defers, uint64_t *lower, uint64_t *upper, int64_t step, int nogroup, int sizing,
                     uint64_t size, void (*duplicate)(struct record *, struct record *, int last)) {
    enum { GRAIN = 1, NUMBER = 2 };
    uint64_t first = *lower, trips = *upper - first + 1;
    uint64_t tasks = sizing == GRAIN ? trips / (size ?: 1) ?: 1 : sizing == NUMBER ? size : 8u * self()->size;
    tasks = tasks < trips ? tasks : trips;
    struct head *model = (struct head *) task_of(pattern);
    for (uint64_t i = 0; i < tasks; i++) {
        struct head *copy = memcpy(new_memory(sizeof *copy + model->bytes), model, sizeof *copy + model->bytes);
        struct record *record = record_of(&copy->task);
        intptr_t distance = (intptr_t) copy - (intptr_t) model;
        record->shared = (void *) ((intptr_t) record->shared + distance);
        *(uint64_t *) ((intptr_t) lower + distance) = first;
        first += trips / tasks + (i < trips % tasks);
        *(uint64_t *) ((intptr_t) upper + distance) = first - 1;
        if (duplicate) duplicate(record, pattern, i == tasks - 1);
        if (defers) __kmpc_omp_task(site, thread, record);
        else run_now(&copy->task);
    }
    destruct(&model->task), end_task(&model->task);
}
