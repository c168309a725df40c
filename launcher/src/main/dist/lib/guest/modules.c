/* The linked files of the process, from their start to their end. */
#include "guest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void __cxa_finalize(void *handle);

/* Linux leaves at least 128 MiB free below a main thread's stack, and with random addresses nearly always far more. */
static const rlim_t LEAST_STACK = 120 << 20, MOST_STACK = 4ul << 30;

struct module *_Atomic modules;
pthread_mutex_t lists = PTHREAD_MUTEX_INITIALIZER;

/* What the runtime writes. Each module has a copy, which its checks reach without a pointer. */
_Atomic long switches[2];
_Atomic bool leaked, interposed, forked;

static _Atomic int attached, published, exit_status;

/* Each module may have its own copy of Fortran's library. */
static struct flusher { void (*flush)(void); struct flusher *next; } *_Atomic flushers;

static void flush_with(void (*flush)(void)) {
    struct flusher *added = malloc(sizeof *added);
    if (!added) return;
    pthread_mutex_lock(&lists);
    *added = (struct flusher){flush, flushers};
    flushers = added;
    pthread_mutex_unlock(&lists);
}

void flush_output(void) {
    fflush(NULL);
    for (struct flusher *each = flushers; each; each = each->next) each->flush();
}

_Noreturn void fail(const char *place, const char *message, const char *detail) {
    int line, column, file = 0;
    flush_output();
    if (place && sscanf(place, "%d %d %n", &line, &column, &file) == 2 && file)
        fprintf(stderr, "%.*s:%d:%d: error: %s%s\n", (int) strcspn(place + file, "\n"), place + file, line, column, message, detail);
    else
        fprintf(stderr, "accrun: error: %s%s\n", message, detail);
    _exit(1);
}

/* A switch is 0 or one address, so two bits tell what the modules have. No thread trusts those while another copies. */
static void copy_switches(void) {
    published = -1;
    long reads = switches[0], writes = switches[1];
    for (struct module *module = modules; module; module = module->next) module->switches[0] = reads, module->switches[1] = writes;
    published = (reads != 0) + 2 * (writes != 0);
}

void publish_switches(void) {
    if (published == (switches[0] != 0) + 2 * (switches[1] != 0)) return;
    pthread_mutex_lock(&lists);
    copy_switches();
    pthread_mutex_unlock(&lists);
}

/* The options that have a tool follow the program from its start, or write a file at its end. */
static bool is_observed(void) {
    const char *options = getenv("ACCRUN_OPTIONS"), *tools[] = {"--check", "--profile", "--html", "--trace", "--report"};
    for (size_t i = 0; options && i < sizeof tools / sizeof *tools; i++)
        if (strstr(options, tools[i])) return true;
    return false;
}

static void before_fork(void) {
    surrender();
    pthread_mutex_lock(&lists);
}

static void after_fork(void) { pthread_mutex_unlock(&lists); }

static void in_child(void) {
    forked = java_has_started();
    after_fork();
}

/* A thread that is in Java has been interrupted there, by a handler that calls exit. */
static void finish(void) {
    static struct routine routine = {"finish"};
    static _Atomic bool finished;
    if (forked || self.in_java || java_is_borrowed() || (!used && abandon_java()) || __c11_atomic_exchange(&finished, true, __ATOMIC_SEQ_CST))
        return;
    await_java();
    int status = tell(&routine, leaked, 0, 0, 0);
    if (status && !exit_status) {
        flush_output();
        _exit(status);
    }
}

static void note_status(int status, void *unused) { exit_status = status; }

static void finalize(struct module *module) {
    if (!module) return;
    finalize(module->next);
    __cxa_finalize(module->handle);
}

static void end_now(int status, void *unused) {
    exit_status = status;
    if (!forked && !java_is_borrowed()) finalize(modules);
    finish();
}

/* Where the drivers' exit handlers cannot be kept from running, the modules' own go first. A driver may add one at any call. */
void end_before_drivers(void) {
    static _Atomic long calls;
    long count = interposed ? 0 : ++calls;
    if (count && (count < 8 || !(count & (count - 1)))) on_exit(end_now, NULL);
}

static void detach(struct module *module) {
    if (--attached == 0) finish();
}

/* Until a library arrives, a program without directives tracks nothing. By then any of its globals may have escaped. */
static void track(void) {
    for (struct module *module = modules; module; module = module->next) {
        if (module->switches[2]) continue;
        sort_globals(module);
        for (struct global *global = module->globals; module->next && global < module->globals_end; global++) global->escaped = true;
        module->switches[2] = true;
    }
}

static void begin_program(struct module *program) {
    /* A child process inherits the limit, and makes each of its threads' stacks that large. */
    rlim_t wanted = sysconf(_SC_PHYS_PAGES) / 4 * sysconf(_SC_PAGESIZE);
    wanted = wanted < LEAST_STACK ? LEAST_STACK : wanted > MOST_STACK ? MOST_STACK : wanted;
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < wanted) {
        stack.rlim_cur = stack.rlim_max < wanted ? stack.rlim_max : wanted;
        setrlimit(RLIMIT_STACK, &stack);
    }
    on_exit(note_status, NULL);
    long traits = 0;
    for (struct module *module = modules; module; module = module->next) traits |= module->link->traits;
    if (program->interposes && !java_has_started()) {
        interposed = true;
        take_faults();
        watch_stack();
        count_thread();
    }
    if (is_observed() || (traits & DIRECTIVES && traits & STARTS_EARLY)) {
        used = true;
        await_java();
    } else if (interposed && !(traits & STARTS_LATE)) {
        start_java();
    }
}

EXPORTED void accrun_attach(struct module *module) {
    static const struct services services = {
        call, detach, report_access,
        enter, leave, pause_thread, resume_thread, catch_up, unchecked, checked, begin_frame, add_local,
        allocated, freed, escape, touch, touch_block,
        accrun_clock, accrun_times, accrun_getrusage, accrun_clock_gettime,
        is_guest, takes_action, start_thread,
        receiving, awaiting,
        flush_with};
    *module->services = &services;
    long traits = module->link->traits;
    if (attached++ == 0) pthread_atfork(before_fork, after_fork, in_child);
    if (traits & LEAKS) leaked = true;
    pthread_mutex_lock(&lists);
    struct module *_Atomic *last = &modules;
    while (*last) last = &(*last)->next;
    *last = module;
    if (module != modules || traits & DIRECTIVES || !(traits & PROGRAM)) track();
    copy_switches();
    pthread_mutex_unlock(&lists);
    for (void **shared = module->link->shared; module->switches[2] && *shared; shared++) escape(*shared);
    if (traits & PROGRAM) begin_program(module);
}

/* What a file from release 0.1.0 calls. */
EXPORTED void accrun_main(void) { fail(NULL, "this program or one of its libraries was built by accrun 0.1.0; build it again from the sources", ""); }
EXPORTED __attribute__((alias("accrun_main"))) void accrun_call(void);
