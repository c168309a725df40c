/* The calls that go on to the runtime in Java. */
#include "guest.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ACC_DEVICE_HOST = 2 };

/* A `declare` at file scope, which has no effect before another directive, and so need not keep the start waiting. */
struct declaration {
    struct declaration *next;
    struct module *module;
    struct routine *routine;
    const char *site;
    long values[];
};

_Atomic bool used;

/* A synchronous directive may still be running. */
static _Atomic bool ahead;
static struct declaration *_Atomic declarations;

long tell(struct routine *routine, long a, long b, long c, long d) {
    long result = call_java(NULL, routine, NULL, (long[6]){a, b, c, d});
    publish_switches();
    return result;
}

static void postpone(struct module *module, struct routine *routine, const char *site, const long *values) {
    int count = 0, own;
    for (const char *row = strchr(site, '\n') + 1; sscanf(row, "%*s %*d %d", &own) == 1; row = strchr(row, '\n') + 1) count += own;
    struct declaration *declaration = malloc(sizeof *declaration + count * sizeof *values);
    if (!declaration) fail(NULL, "out of memory", "");
    *declaration = (struct declaration){NULL, module, routine, site};
    memcpy(declaration->values, values, count * sizeof *values);
    pthread_mutex_lock(&lists);
    struct declaration **last = (struct declaration **) &declarations;
    while (*last) last = &(*last)->next;
    *last = declaration;
    pthread_mutex_unlock(&lists);
}

static void declare(void) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    for (struct declaration *first; (first = declarations); free(first)) {
        call_java(first->module, first->routine, NULL, (long[6]){(long) first->site, (long) first->values});
        pthread_mutex_lock(&lists);
        declarations = first->next;
        pthread_mutex_unlock(&lists);
    }
    pthread_mutex_unlock(&turn);
}

/* dlopen holds a lock that the runtime's threads need to load a driver. */
static bool is_in_dlopen(void) {
    void *frames[128];
    Dl_info function;
    for (int i = 0, count = backtrace(frames, sizeof frames / sizeof *frames); i < count; i++)
        if (dladdr(frames[i], &function) && function.dli_sname && !strcmp(function.dli_sname, "dlopen")) return true;
    return false;
}

static void arrive(struct module *module, const char *place) {
    if (forked)
        fail(place, "a process that was forked after accrun's runtime had started cannot use OpenACC; ",
             "fork before the first directive, or start a new program (in Python, with the start method 'spawn')");
    if (!module->reached && !(module->link->traits & PROGRAM) && is_in_dlopen())
        fail(place, "a constructor cannot use OpenACC while dlopen loads its library; ",
             "do this in a function that is called later, or link the program with the library");
    used = true;
    await_java();
    declare();
    __atomic_store_n(&module->reached, true, __ATOMIC_RELEASE);
}

/* The sites that host code passes begin with a word, and go on as a place does. */
static bool takes_site(const char *name) {
    return !strcmp(name, "__accrun_begin") || !strcmp(name, "__accrun_directive") || !strcmp(name, "__accrun_use_device");
}

long call(struct module *module, struct routine *routine, const char *place, const long arguments[6]) {
    const char *name = routine->name, *site = (const char *) arguments[0];
    if (!self.constructs && !strcmp(name, "acc_on_device")) return (int) arguments[0] == ACC_DEVICE_HOST;
    if (!strcmp(name, "__accrun_directive") && !strncmp(site, "declare ", 8)) {
        postpone(module, routine, site, (const long *) arguments[1]);
        return 0;
    }
    if (!__atomic_load_n(&module->reached, __ATOMIC_ACQUIRE) || declarations || forked) arrive(module, takes_site(name) ? strchr(site, ' ') + 1 : place);

    /* A thread that has come by no way in is in code without checks. One that is in a directive is amid no access. */
    bool outside = !self.depth;
    if (outside) enter(false);
    int begun = outside && unchecked(true, __builtin_dwarf_cfa());
    self.directed = true;
    pause_thread();
    long result = call_java(module, routine, place, arguments);
    if (!ahead) ahead = true;
    resume_thread();
    if (!strcmp(name, "__accrun_begin")) self.constructs = result + 1;
    if (!strcmp(name, "__accrun_end")) self.constructs = *(const long *) arguments[0];
    if (begun) checked(__builtin_dwarf_cfa());
    if (outside) leave();
    end_before_drivers();
    return result;
}

void report_access(void *address, size_t bytes, int kind, const char *place) {
    static struct routine routine = {"__accrun_access"};
    static _Atomic bool unwanted;
    if (ready && !unwanted && !forked && !self.in_java) unwanted = tell(&routine, (long) address, bytes, kind, (long) place) < 0;
}

void touch(uintptr_t start, size_t bytes, int access) {
    static struct routine routine = {"__accrun_touch"};
    if (self.in_java)
        fail(NULL, "a signal handler uses data that is on the device, while accrun's runtime is at work; ",
             "have it set a flag, or run with ACCRUN_OPTIONS=--eager-copies");
    if (!forked) tell(&routine, start, bytes, access, 0);
}

void catch_up(void) {
    static struct routine routine = {"catch up"};
    if (!ahead || forked || self.in_java) return;
    ahead = false;
    tell(&routine, 0, 0, 0, 0);
}

void surrender(void) {
    static struct routine routine = {"surrender"};
    catch_up();
    if (switches[1] && !forked && !self.in_java) tell(&routine, 0, 0, 0, 0);
}
